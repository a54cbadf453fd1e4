CLASS zcl_wm_pick_print DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_wm_pick_print IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(list) = NEW zcl_wm_pick_list( stock = NEW zcl_wm_fixed_bins( )
                                       hints = VALUE #( ( material = 'ACID-1' text = `Wear gloves` )
                                                        ( material = 'BATTERY-9' text = `Keep dry` )
                                                        ( material = 'GLASS-4' text = `Fragile` )
                                                        ( material = 'MOTOR-2' text = `Two people` ) ) ).
    out->write( list->build( VALUE #( ( 'MOTOR-2' ) ( 'BOLT-M8' ) ) ) ).
  ENDMETHOD.
ENDCLASS.
