CLASS zcl_pp_load_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_pp_load_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_pp_load=>peak( 'L1' ) ).
  ENDMETHOD.
ENDCLASS.
