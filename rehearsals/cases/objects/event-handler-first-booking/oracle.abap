CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS two_bookings FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD two_bookings.
    DATA(journal) = NEW zcl_co_journal( ).
    DATA(totals) = NEW zcl_co_totals( journal ).
    journal->book( center = '1' amount = 5 ).
    journal->book( center = '1' amount = 6 ).
    cl_abap_unit_assert=>assert_equals( act = totals->total( '1' ) exp = 11 ).
  ENDMETHOD.
ENDCLASS.
