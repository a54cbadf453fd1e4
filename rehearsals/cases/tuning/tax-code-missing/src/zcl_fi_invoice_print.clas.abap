CLASS zcl_fi_invoice_print DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_fi_invoice_print IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_fi_tax=>gross( iv_country = 'AT' iv_tax_code = 'A2' iv_net = 250 ) ).
  ENDMETHOD.
ENDCLASS.
