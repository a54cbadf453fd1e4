CLASS zcl_qm_summary_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_qm_summary_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_qm_summary=>text( iv_samples = 0 iv_failed = 1 ) ).
  ENDMETHOD.
ENDCLASS.
