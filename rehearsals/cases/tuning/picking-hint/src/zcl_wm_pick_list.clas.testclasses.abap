CLASS ltc_pick_list DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    DATA cut TYPE REF TO zcl_wm_pick_list.
    METHODS setup.
    METHODS shows_the_hint FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_pick_list IMPLEMENTATION.
  METHOD setup.
    cut = NEW #( stock = NEW zcl_wm_fixed_bins( ) hints = VALUE #( ( material = 'GLASS-4' text = `Fragile` ) ) ).
  ENDMETHOD.

  METHOD shows_the_hint.
    DATA(picks) = cut->build( VALUE #( ( 'GLASS-4' ) ) ).
    cl_abap_unit_assert=>assert_equals( act = picks[ 1 ]-hint exp = `Fragile` ).
  ENDMETHOD.
ENDCLASS.
