CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS no_period FOR TESTING RAISING cx_static_check.
    METHODS month FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD no_period.
    DATA lv_daily TYPE i VALUE 9.
    PERFORM set_period IN PROGRAM zmm_coverage USING 0.
    PERFORM daily_usage IN PROGRAM zmm_coverage USING 90 CHANGING lv_daily.
    cl_abap_unit_assert=>assert_equals( act = lv_daily exp = 0 ).
  ENDMETHOD.

  METHOD month.
    DATA lv_daily TYPE i.
    PERFORM set_period IN PROGRAM zmm_coverage USING 30.
    PERFORM daily_usage IN PROGRAM zmm_coverage USING 90 CHANGING lv_daily.
    cl_abap_unit_assert=>assert_equals( act = lv_daily exp = 3 ).
  ENDMETHOD.
ENDCLASS.
