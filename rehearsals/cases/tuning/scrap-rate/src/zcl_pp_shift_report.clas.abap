CLASS zcl_pp_shift_report DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_pp_shift_report IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(rates) = NEW zcl_pp_scrap( )->rates( VALUE #(
      ( work_center = 'MILL01' good = 480 scrap = 20 )
      ( work_center = 'MILL02' good = 0   scrap = 0 )
      ( work_center = 'SAW01'  good = 90  scrap = 10 ) ) ).
    out->write( lines( rates ) ).
  ENDMETHOD.
ENDCLASS.
