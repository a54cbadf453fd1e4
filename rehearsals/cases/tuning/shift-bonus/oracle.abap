CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS day_night_day FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD day_night_day.
    DATA(cut) = NEW zcl_hr_shift_pay( iv_hourly = 10 it_bonuses = VALUE #( ( kind = 'N' cents = 500 ) ) ).
    cut->week( EXPORTING it_shifts = VALUE #( ( kind = 'D' hours = 1 ) ( kind = 'N' hours = 2 ) ( kind = 'D' hours = 4 ) )
               IMPORTING ev_cents  = DATA(cents) ).
    cl_abap_unit_assert=>assert_equals( act = cents exp = 570 ).
  ENDMETHOD.
ENDCLASS.
