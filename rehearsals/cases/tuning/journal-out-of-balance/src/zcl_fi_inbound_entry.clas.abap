CLASS zcl_fi_inbound_entry DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_fi_inbound_entry IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_fi_journal=>turnover( VALUE #( ( account = '400000' cents = 10000 )
                                                   ( account = '154000' cents = 1900 )
                                                   ( account = '160000' cents = -11901 ) ) ) ).
  ENDMETHOD.
ENDCLASS.
