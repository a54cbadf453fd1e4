CLASS zcl_if_import_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_if_import_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_if_import=>count_valid( VALUE #( ( `1;2` ) ( `3` ) ) ) ).
  ENDMETHOD.
ENDCLASS.
