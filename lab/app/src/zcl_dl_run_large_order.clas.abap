"! Recalculates the order of 50 units, as its button on the Orders page does.
CLASS zcl_dl_run_large_order DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_dl_run_large_order IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_dl_orders=>recalculate( '1001' ) ).
  ENDMETHOD.
ENDCLASS.
