CLASS zcl_mm_plant_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_mm_plant_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA lv_fabkl TYPE char2.
    CALL FUNCTION 'Z_MM_PLANT_BUFFER' EXPORTING iv_werks = '1000' iv_fabkl = 'DE'.
    CALL FUNCTION 'Z_MM_PLANT_CALENDAR'
      EXPORTING  iv_werks  = '2000'
      IMPORTING  ev_fabkl  = lv_fabkl
      EXCEPTIONS not_found = 1.
    out->write( sy-subrc ).
  ENDMETHOD.
ENDCLASS.
