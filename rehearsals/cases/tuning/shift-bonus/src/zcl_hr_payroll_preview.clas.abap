CLASS zcl_hr_payroll_preview DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_hr_payroll_preview IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(lo_pay) = NEW zcl_hr_shift_pay( iv_hourly  = 2100
                                         it_bonuses = VALUE #( ( kind = 'N' cents = 4000 ) ( kind = 'W' cents = 6500 ) ) ).
    lo_pay->week( EXPORTING it_shifts = VALUE #( ( day = '20260302' kind = 'D' hours = 8 )
                                                 ( day = '20260303' kind = 'N' hours = 7 ) )
                  IMPORTING ev_cents  = DATA(lv_cents) ).
    out->write( lv_cents ).
  ENDMETHOD.
ENDCLASS.
