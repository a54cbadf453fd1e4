CLASS zcl_mm_po_release_job DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_mm_po_release_job IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(lo_release) = NEW zcl_mm_po_release( 1000 ).
    out->write( lo_release->release_code( iv_order = '4500000731' iv_net_value = '2400.50' ) ).
  ENDMETHOD.
ENDCLASS.
