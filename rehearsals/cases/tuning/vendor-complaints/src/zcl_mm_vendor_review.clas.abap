CLASS zcl_mm_vendor_review DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_mm_vendor_review IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( NEW zcl_mm_vendor_score( )->complaint_rate( iv_vendor = 'V100' iv_complaints = 1 ) ).
    out->write( NEW zcl_mm_vendor_score( )->complaint_rate( iv_vendor = 'V245' iv_complaints = 1 ) ).
  ENDMETHOD.
ENDCLASS.
