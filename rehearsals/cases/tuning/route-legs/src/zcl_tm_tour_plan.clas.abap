CLASS zcl_tm_tour_plan DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_tm_tour_plan IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(route) = NEW zcl_tm_route( VALUE #( ( place = 'DEPOT' km = 0 ) ( place = 'NORTH' km = 42 ) ( place = 'PORT' km = 67 ) ) ).
    out->write( route->longest_leg( ) ).
  ENDMETHOD.
ENDCLASS.
