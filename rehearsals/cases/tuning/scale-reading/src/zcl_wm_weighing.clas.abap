CLASS zcl_wm_weighing DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_wm_weighing IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( NEW zcl_wm_scale( 12 )->net_weight( `ST;418 kg` ) ).
  ENDMETHOD.
ENDCLASS.
