CLASS zcl_pp_status_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_pp_status_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    SUBMIT zpp_status_list WITH p_status = 'DLV' AND RETURN.
  ENDMETHOD.
ENDCLASS.
