CLASS zcl_sd_confirmation DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_sd_confirmation IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(lo_partners) = NEW zcl_sd_partners( ).
    lo_partners->add( VALUE #( role = 'SP' number = '100231' ) ).
    lo_partners->add( VALUE #( role = 'SH' number = '100232' ) ).
    out->write( lo_partners->contact( ) ).
  ENDMETHOD.
ENDCLASS.
