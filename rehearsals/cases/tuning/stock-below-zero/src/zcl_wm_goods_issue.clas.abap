CLASS zcl_wm_goods_issue DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_wm_goods_issue IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(lo_bin) = NEW zcl_wm_bin( 40 ).
    lo_bin->take( 25 ).
    lo_bin->take( 25 ).
    out->write( lo_bin->mv_stock ).
  ENDMETHOD.
ENDCLASS.
