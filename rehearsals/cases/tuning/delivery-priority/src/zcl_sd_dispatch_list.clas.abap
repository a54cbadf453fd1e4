CLASS zcl_sd_dispatch_list DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_sd_dispatch_list IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_sd_dispatch=>carrier( VALUE #( number = '80004411' priority = 'S' weight = 12 ) ) ).
  ENDMETHOD.
ENDCLASS.
