CLASS zcl_fi_card_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_fi_card_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_fi_card_mask=>last_four( `12345678` ) ).
  ENDMETHOD.
ENDCLASS.
