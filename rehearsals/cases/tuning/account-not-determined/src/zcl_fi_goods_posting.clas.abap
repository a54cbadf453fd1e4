CLASS zcl_fi_goods_posting DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_fi_goods_posting IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_fi_accounts=>stock_account( '3100' ) ).
  ENDMETHOD.
ENDCLASS.
