CLASS ltc_pricing DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS first_tier_starts_at_ten FOR TESTING.
    METHODS highest_tier_wins FOR TESTING.
    METHODS discount_lowers_the_amount FOR TESTING.
ENDCLASS.

CLASS ltc_pricing IMPLEMENTATION.
  METHOD first_tier_starts_at_ten.
    cl_abap_unit_assert=>assert_equals( act = NEW zcl_dl_pricing( )->discount_percent( 10 ) exp = 3 ).
  ENDMETHOD.

  METHOD highest_tier_wins.
    cl_abap_unit_assert=>assert_equals( act = NEW zcl_dl_pricing( )->discount_percent( 500 ) exp = 12 ).
  ENDMETHOD.

  METHOD discount_lowers_the_amount.
    DATA(lv_amount) = NEW zcl_dl_pricing( )->net_amount( iv_quantity = 50 iv_unit_price = 2 ).
    cl_abap_unit_assert=>assert_equals( act = lv_amount exp = 95 ).
  ENDMETHOD.
ENDCLASS.
