CLASS zcl_le_pallet_label DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_le_pallet_label IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_le_check_digit=>calculate( `40123` ) ).
  ENDMETHOD.
ENDCLASS.
