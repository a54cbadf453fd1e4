CLASS zcl_hr_badge_print DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_hr_badge_print IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_hr_badge=>initials( VALUE #( given = `Aaa` middle = `` family = `Ccc` ) ) ).
  ENDMETHOD.
ENDCLASS.
