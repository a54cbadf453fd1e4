CLASS zcl_mm_reach_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_mm_reach_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_mm_reach=>in_days( stock = 500 issued = 20 days = 0 ) ).
  ENDMETHOD.
ENDCLASS.
