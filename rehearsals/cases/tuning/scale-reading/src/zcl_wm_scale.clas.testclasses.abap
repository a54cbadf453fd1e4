CLASS ltc_scale DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS moving_load_is_not_weighed FOR TESTING RAISING cx_static_check.
    METHODS tare_is_deducted FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_scale IMPLEMENTATION.
  METHOD moving_load_is_not_weighed.
    cl_abap_unit_assert=>assert_equals(
      act = NEW zcl_wm_scale( 5 )->net_weight( `US;80` )
      exp = 0 ).
  ENDMETHOD.

  METHOD tare_is_deducted.
    cl_abap_unit_assert=>assert_equals(
      act = NEW zcl_wm_scale( 5 )->net_weight( `ST;80` )
      exp = 75 ).
  ENDMETHOD.
ENDCLASS.
