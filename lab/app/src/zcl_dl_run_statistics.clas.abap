"! Runs the statistics report for a customer who has no priced order, as its button on the Orders page does.
CLASS zcl_dl_run_statistics DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_dl_run_statistics IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    SUBMIT zdl_statistics WITH p_cust = 'C300' AND RETURN.
    out->write( `The statistics of customer C300 are listed.` ).
  ENDMETHOD.
ENDCLASS.
