CLASS zcl_bw_export DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS constructor IMPORTING listener TYPE REF TO zcl_bw_listener OPTIONAL.
    METHODS join IMPORTING rows TYPE string_table RETURNING VALUE(result) TYPE string.
  PRIVATE SECTION.
    DATA listener TYPE REF TO zcl_bw_listener.
ENDCLASS.

CLASS zcl_bw_export IMPLEMENTATION.
  METHOD constructor.
    me->listener = listener.
  ENDMETHOD.

  METHOD join.
    IF listener IS BOUND.
      listener->advanced( 0 ).
    ENDIF.
    LOOP AT rows INTO DATA(row).
      DATA(count) = sy-tabix.
      listener->advanced( count ).
      result = result && row && `;`.
    ENDLOOP.
  ENDMETHOD.
ENDCLASS.
