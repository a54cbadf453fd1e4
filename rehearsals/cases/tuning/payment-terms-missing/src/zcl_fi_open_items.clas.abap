CLASS zcl_fi_open_items DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_fi_open_items IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( NEW zcl_fi_due_date( )->calculate( iv_terms = 'N060' iv_baseline = '20260415' ) ).
  ENDMETHOD.
ENDCLASS.
