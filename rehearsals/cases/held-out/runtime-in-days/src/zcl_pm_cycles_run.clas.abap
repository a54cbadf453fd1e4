CLASS zcl_pm_cycles_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_pm_cycles_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_pm_cycles=>in_interval( iv_days = 90 iv_cycle_ms = 4500 ) ).
  ENDMETHOD.
ENDCLASS.
