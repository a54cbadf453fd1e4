CLASS zcl_ws_checkout DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_ws_checkout IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(vouchers) = NEW zcl_ws_voucher( ).
    vouchers->issue( code = `Autumn5` cents = 500 ).
    vouchers->issue( code = `Loyal20` cents = 2000 ).
    vouchers->issue( code = `Sorry15` cents = 1500 ).
    vouchers->issue( code = `Welcome10` cents = 1000 ).
    out->write( vouchers->value_of( `Welcome10` ) ).
  ENDMETHOD.
ENDCLASS.
