CLASS zcl_ev_seats_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_ev_seats_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(seats) = NEW zcl_ev_seats( ).
    seats->add( seat = 14 price = 60 ).
    TRY.
        out->write( seats->release( 41 ) ).
      CATCH zcx_ev_unknown_seat.
        out->write( `Unknown seat` ).
    ENDTRY.
  ENDMETHOD.
ENDCLASS.
