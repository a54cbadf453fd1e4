CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS still_picked FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD still_picked.
    DATA(cut) = NEW zcl_wm_pick_list( stock = NEW zcl_wm_fixed_bins( ) hints = VALUE #( ( material = 'AA' text = `Up` ) ) ).
    DATA(picks) = cut->build( VALUE #( ( 'AA' ) ( 'BB' ) ) ).
    cl_abap_unit_assert=>assert_equals( act = picks[ 1 ]-hint exp = `Up` ).
    cl_abap_unit_assert=>assert_equals(
      act = picks[ 2 ]
      exp = VALUE zcl_wm_pick_list=>ty_pick( material = 'BB' bin = 'R-BB' ) ).
  ENDMETHOD.
ENDCLASS.
