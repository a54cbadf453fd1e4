CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS never FOR TESTING RAISING cx_static_check.
    METHODS latest FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD never.
    cl_abap_unit_assert=>assert_equals( act = NEW zcl_mm_receipts( )->last_date( 'M9' ) exp = '00000000' ).
  ENDMETHOD.

  METHOD latest.
    cl_abap_unit_assert=>assert_equals( act = NEW zcl_mm_receipts( )->last_date( 'M1' ) exp = '20260220' ).
  ENDMETHOD.
ENDCLASS.
