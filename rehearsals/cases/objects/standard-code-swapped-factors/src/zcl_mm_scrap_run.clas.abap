CLASS zcl_mm_scrap_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_mm_scrap_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_mm_scrap_share=>of_order( scrap = 0 produced = 400 ) ).
  ENDMETHOD.
ENDCLASS.
