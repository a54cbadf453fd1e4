CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS none FOR TESTING RAISING cx_static_check.
    METHODS some FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD none.
    cl_abap_unit_assert=>assert_equals( act = zcl_mm_scrap_share=>of_order( scrap = 0 produced = 10 ) exp = 0 ).
  ENDMETHOD.

  METHOD some.
    cl_abap_unit_assert=>assert_equals( act = zcl_mm_scrap_share=>of_order( scrap = 5 produced = 50 ) exp = 10 ).
  ENDMETHOD.
ENDCLASS.
