CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS month FOR TESTING RAISING cx_static_check.
    METHODS day FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD month.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_pm_cycles=>in_interval( iv_days = 30 iv_cycle_ms = 1000 )
      exp = 2592000 ).
  ENDMETHOD.

  METHOD day.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_pm_cycles=>in_interval( iv_days = 1 iv_cycle_ms = 60000 )
      exp = 1440 ).
  ENDMETHOD.
ENDCLASS.
