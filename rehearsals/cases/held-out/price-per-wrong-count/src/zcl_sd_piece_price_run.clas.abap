CLASS zcl_sd_piece_price_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_sd_piece_price_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_sd_piece_price=>of_kept_pieces( amount = 120 delivered = 10 returned = 0 ) ).
  ENDMETHOD.
ENDCLASS.
