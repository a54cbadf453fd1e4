CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS none FOR TESTING RAISING cx_static_check.
    METHODS some FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD none.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_qm_summary=>text( iv_samples = 0 iv_failed = 2 )
      exp = `No samples were taken` ).
  ENDMETHOD.

  METHOD some.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_qm_summary=>text( iv_samples = 8 iv_failed = 2 )
      exp = `25 percent of the samples failed` ).
  ENDMETHOD.
ENDCLASS.
