CLASS zcl_sd_packing_list DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_sd_packing_list IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_sd_packing=>grams_to_ship( NEW zcl_sd_goods_item( pieces = 2 grams = 750 ) ) ).
    out->write( zcl_sd_packing=>grams_to_ship( NEW zcl_sd_service_item( 3 ) ) ).
  ENDMETHOD.
ENDCLASS.
