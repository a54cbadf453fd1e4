CLASS zcl_tm_lanes_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_tm_lanes_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(lanes) = NEW zcl_tm_lanes( VALUE #( ( origin = 'HAM' destination = 'MUC' price = 740 ) ) ).
    out->write( lanes->price( origin = 'HAM' destination = 'MUC' ) ).
  ENDMETHOD.
ENDCLASS.
