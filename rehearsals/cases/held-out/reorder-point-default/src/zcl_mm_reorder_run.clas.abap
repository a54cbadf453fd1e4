CLASS zcl_mm_reorder_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_mm_reorder_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_mm_reorder=>is_due( it_points = VALUE #( ( matnr = 'M1' quantity = 90 ) ) iv_matnr = 'M2' iv_stock = 3 ) ).
  ENDMETHOD.
ENDCLASS.
