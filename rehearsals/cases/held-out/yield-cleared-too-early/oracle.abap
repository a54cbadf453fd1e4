CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS three FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD three.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_pp_batch_yield=>mean( VALUE #( ( 10 ) ( 20 ) ( 60 ) ) )
      exp = 30 ).
  ENDMETHOD.
ENDCLASS.
