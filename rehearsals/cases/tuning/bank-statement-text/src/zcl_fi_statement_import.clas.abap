CLASS zcl_fi_statement_import DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_fi_statement_import IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_fi_statement_line=>posting_text( VALUE #( payer = `K1007` note = `Rent  May` cents = 84000 ) ) ).
  ENDMETHOD.
ENDCLASS.
