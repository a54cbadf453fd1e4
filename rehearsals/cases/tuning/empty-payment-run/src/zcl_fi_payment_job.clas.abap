CLASS zcl_fi_payment_job DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_fi_payment_job IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( NEW zcl_fi_payment_run( )->execute( VALUE #( ( vendor = 'V300' cents = 129900 blocked = abap_true ) ) ) ).
  ENDMETHOD.
ENDCLASS.
