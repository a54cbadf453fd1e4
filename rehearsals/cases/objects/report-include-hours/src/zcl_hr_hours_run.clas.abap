CLASS zcl_hr_hours_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_hr_hours_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    SUBMIT zhr_hours WITH p_cells = '8;7;ILL;8' AND RETURN.
  ENDMETHOD.
ENDCLASS.
