CLASS zcl_ws_settlement DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_ws_settlement IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_ws_payment_fee=>calculate( method = 'WALL' cents = 4990 ) ).
  ENDMETHOD.
ENDCLASS.
