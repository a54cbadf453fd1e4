CLASS zcl_pp_batch_yield_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_pp_batch_yield_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_pp_batch_yield=>mean( VALUE #( ( 92 ) ( 96 ) ) ) ).
  ENDMETHOD.
ENDCLASS.
