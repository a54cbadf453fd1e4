CLASS zcl_if_import DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS count_valid
      IMPORTING rows          TYPE string_table
                log           TYPE REF TO zcl_if_log OPTIONAL
      RETURNING VALUE(result) TYPE i.
ENDCLASS.

CLASS zcl_if_import IMPLEMENTATION.
  METHOD count_valid.
    LOOP AT rows INTO DATA(row).
      IF zcl_if_row_check=>is_valid( row = row log = log ).
        result = result + 1.
      ENDIF.
    ENDLOOP.
    IF result < lines( rows ).
      log->add( `Some rows were skipped` ).
    ENDIF.
  ENDMETHOD.
ENDCLASS.
