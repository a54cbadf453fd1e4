CLASS zcl_sd_credit_check DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS exceeds
      IMPORTING iv_value          TYPE i
      RETURNING VALUE(rv_exceeds) TYPE abap_bool.
ENDCLASS.

CLASS zcl_sd_credit_check IMPLEMENTATION.
  METHOD exceeds.
    rv_exceeds = boolc( iv_value > 5000 ).
  ENDMETHOD.
ENDCLASS.
