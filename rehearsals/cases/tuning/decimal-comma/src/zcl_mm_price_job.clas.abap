CLASS zcl_mm_price_job DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_mm_price_job IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_mm_price_import=>read_line( `SEAL-20| 12,50` ) ).
  ENDMETHOD.
ENDCLASS.
