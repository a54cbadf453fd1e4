CLASS zcl_re_billing DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_re_billing IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( NEW zcl_re_rental( )->instalment( VALUE #( first_day = '20260706' last_day = '20260708' total = 180 ) ) ).
  ENDMETHOD.
ENDCLASS.
