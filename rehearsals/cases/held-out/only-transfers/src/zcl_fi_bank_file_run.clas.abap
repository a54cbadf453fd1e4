CLASS zcl_fi_bank_file_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_fi_bank_file_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_fi_bank_file=>fees( VALUE #( ( NEW zcl_fi_transfer( ) ) ( NEW zcl_fi_payment( ) ) ) ) ).
  ENDMETHOD.
ENDCLASS.
