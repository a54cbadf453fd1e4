CLASS zcl_mm_coverage_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_mm_coverage_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    SUBMIT zmm_coverage WITH p_issued = 600 WITH p_days = 0 AND RETURN.
  ENDMETHOD.
ENDCLASS.
