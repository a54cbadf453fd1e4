CLASS zcl_sd_order_check DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_sd_order_check IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( NEW zcl_mm_units( 'SCREW-M8' )->in_pieces( iv_quantity = 3 iv_unit = 'PAL' ) ).
  ENDMETHOD.
ENDCLASS.
