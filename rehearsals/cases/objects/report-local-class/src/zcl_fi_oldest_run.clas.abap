CLASS zcl_fi_oldest_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_fi_oldest_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    SUBMIT zfi_oldest_item WITH p_kunnr = '200' AND RETURN.
  ENDMETHOD.
ENDCLASS.
