CLASS zcl_mm_day_close DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_mm_day_close IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(lt_totals) = VALUE zcl_mm_plant_totals=>ty_stocks( ( plant = '1000' quantity = 40 ) ).
    zcl_mm_plant_totals=>post( EXPORTING it_movements = VALUE #( ( plant = '2100' quantity = 15 ) )
                               CHANGING  ct_totals    = lt_totals ).
    out->write( lt_totals ).
  ENDMETHOD.
ENDCLASS.
