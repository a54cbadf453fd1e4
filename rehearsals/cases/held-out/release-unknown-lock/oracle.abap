CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS unknown FOR TESTING RAISING cx_static_check.
    METHODS known FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD unknown.
    TRY.
        NEW zcl_ev_seats( )->release( 1 ).
        cl_abap_unit_assert=>fail( ).
      CATCH zcx_ev_unknown_seat.
    ENDTRY.
  ENDMETHOD.

  METHOD known.
    DATA(seats) = NEW zcl_ev_seats( ).
    seats->add( seat = 1 price = 9 ).
    cl_abap_unit_assert=>assert_equals( act = seats->release( 1 ) exp = 9 ).
  ENDMETHOD.
ENDCLASS.
