CLASS zcl_if_row_check DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS is_valid
      IMPORTING row           TYPE string
                log           TYPE REF TO zcl_if_log OPTIONAL
      RETURNING VALUE(result) TYPE abap_bool.
ENDCLASS.

CLASS zcl_if_row_check IMPLEMENTATION.
  METHOD is_valid.
    result = xsdbool( row CS ';' ).
    IF result = abap_false.
      log->add( `A row has no separator` ).
    ENDIF.
  ENDMETHOD.
ENDCLASS.
