CLASS zcl_tr_quotes_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_tr_quotes_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( lines( zcl_tr_quotes=>current( VALUE #( ( currency = 'USD' rate = '1.081' )
                                                        ( currency = 'CHF' rate = '0.950' )
                                                        ( currency = 'USD' rate = '1.090' ) ) ) ) ).
  ENDMETHOD.
ENDCLASS.
