CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS raised_above_the_limit FOR TESTING RAISING cx_static_check.
    METHODS raised_a_little FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD raised_above_the_limit.
    cl_abap_unit_assert=>assert_equals(
      act = NEW zcl_sd_order_entry( )->change( iv_old_value = 1 iv_new_value = 9000 )
      exp = abap_true ).
  ENDMETHOD.

  METHOD raised_a_little.
    cl_abap_unit_assert=>assert_equals(
      act = NEW zcl_sd_order_entry( )->change( iv_old_value = 1 iv_new_value = 2 )
      exp = abap_false ).
  ENDMETHOD.
ENDCLASS.
