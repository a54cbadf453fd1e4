CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS no_days FOR TESTING RAISING cx_static_check.
    METHODS month FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD no_days.
    cl_abap_unit_assert=>assert_equals( act = zcl_mm_usage=>per_day( issued = 9 days = 0 ) exp = 0 ).
    cl_abap_unit_assert=>assert_equals( act = zcl_mm_reach=>in_days( stock = 50 issued = 9 days = 0 ) exp = 0 ).
  ENDMETHOD.

  METHOD month.
    cl_abap_unit_assert=>assert_equals( act = zcl_mm_reach=>in_days( stock = 50 issued = 60 days = 30 ) exp = 25 ).
  ENDMETHOD.
ENDCLASS.
