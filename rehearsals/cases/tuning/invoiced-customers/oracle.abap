CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS each_payer_once FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD each_payer_once.
    cl_abap_unit_assert=>assert_equals(
      act = lines( zcl_sd_payers=>of_invoices( VALUE #( ( kunrg = 'B' ) ( kunrg = 'A' ) ( kunrg = 'B' ) ( kunrg = 'C' ) ) ) )
      exp = 3 ).
  ENDMETHOD.
ENDCLASS.
