CLASS zcl_wm_truck_plan DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_wm_truck_plan IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_wm_pallets=>full_pallets( iv_material = 'TILE-60' iv_quantity = 2000 ) ).
  ENDMETHOD.
ENDCLASS.
