CLASS zcl_fi_vat_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_fi_vat_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_fi_vat_list=>countries( VALUE #( ( `DE1234` ) ( `7` ) ) ) ).
  ENDMETHOD.
ENDCLASS.
