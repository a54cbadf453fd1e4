CLASS zcl_sd_order_change DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_sd_order_change IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( NEW zcl_sd_order_entry( )->change( iv_old_value = 900 iv_new_value = 1200 ) ).
  ENDMETHOD.
ENDCLASS.
