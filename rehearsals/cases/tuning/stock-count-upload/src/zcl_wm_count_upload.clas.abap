CLASS zcl_wm_count_upload DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_count,
             bin      TYPE char10,
             quantity TYPE i,
           END OF ty_count,
           ty_counts TYPE STANDARD TABLE OF ty_count WITH EMPTY KEY.
    METHODS constructor IMPORTING separator TYPE char1.
    METHODS parse
      IMPORTING file          TYPE string_table
      RETURNING VALUE(result) TYPE ty_counts
      RAISING   zcx_wm_bad_line.
  PRIVATE SECTION.
    DATA separator TYPE char1.
    METHODS parse_line
      IMPORTING line          TYPE string
      RETURNING VALUE(result) TYPE ty_count
      RAISING   zcx_wm_bad_line.
ENDCLASS.

CLASS zcl_wm_count_upload IMPLEMENTATION.
  METHOD constructor.
    me->separator = separator.
  ENDMETHOD.

  METHOD parse.
    LOOP AT file INTO DATA(line) WHERE table_line IS NOT INITIAL.
      APPEND parse_line( line ) TO result.
    ENDLOOP.
  ENDMETHOD.

  METHOD parse_line.
    SPLIT line AT separator INTO DATA(bin) DATA(quantity).
    IF bin IS INITIAL OR quantity IS INITIAL.
      RAISE EXCEPTION NEW zcx_wm_bad_line( ).
    ENDIF.
    result-bin = to_upper( bin ).
    result-quantity = quantity.
  ENDMETHOD.
ENDCLASS.
