CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS later_items_get_their_date FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD later_items_get_their_date.
    DATA lt_items TYPE zcl_le_expiry=>tt_item.
    lt_items = VALUE #( ( charg = 'A' ) ( posnr = 2 ) ( charg = 'B' ) ).
    NEW zcl_le_expiry( VALUE #( ( charg = 'A' vfdat = '20270101' ) ( charg = 'B' vfdat = '20270202' ) )
      )->add_dates( CHANGING ct_items = lt_items ).
    cl_abap_unit_assert=>assert_initial( lt_items[ 2 ]-vfdat ).
    cl_abap_unit_assert=>assert_equals( act = lt_items[ 3 ]-vfdat exp = CONV d( '20270202' ) ).
  ENDMETHOD.
ENDCLASS.
