CLASS zcl_bw_export_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_bw_export_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( NEW zcl_bw_export( )->join( VALUE #( ( `1` ) ( `2` ) ) ) ).
  ENDMETHOD.
ENDCLASS.
