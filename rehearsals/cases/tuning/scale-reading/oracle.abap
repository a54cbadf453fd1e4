CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS with_unit FOR TESTING RAISING cx_static_check.
    METHODS without_unit FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD with_unit.
    cl_abap_unit_assert=>assert_equals(
      act = NEW zcl_wm_scale( 20 )->net_weight( `ST;120 kg` )
      exp = 100 ).
  ENDMETHOD.

  METHOD without_unit.
    cl_abap_unit_assert=>assert_equals(
      act = NEW zcl_wm_scale( 20 )->net_weight( `ST;70` )
      exp = 50 ).
  ENDMETHOD.
ENDCLASS.
