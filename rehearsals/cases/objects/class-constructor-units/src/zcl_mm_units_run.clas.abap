CLASS zcl_mm_units_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_mm_units_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_mm_units=>is_known( 'KG' ) ).
  ENDMETHOD.
ENDCLASS.
