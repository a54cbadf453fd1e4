CLASS zcl_pm_readings_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_pm_readings_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_pm_readings=>changes( VALUE #( ( 100 ) ( 130 ) ( 175 ) ) ) ).
  ENDMETHOD.
ENDCLASS.
