CLASS zcl_mm_receipt_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_mm_receipt_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( NEW zcl_mm_receipts( )->last_date( 'M2' ) ).
  ENDMETHOD.
ENDCLASS.
