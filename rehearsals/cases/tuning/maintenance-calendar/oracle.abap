CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS earliest_first FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD earliest_first.
    NEW zcl_pm_calendar( )->due_dates(
      EXPORTING it_plans = VALUE #( ( equipment = 'A' last_done = '20260101' days = 20 )
                                    ( equipment = 'B' last_done = '20260101' days = 5 )
                                    ( equipment = 'C' last_done = '20260101' days = 5 ) )
      IMPORTING et_dates = DATA(dates) ).
    cl_abap_unit_assert=>assert_equals( act = lines( dates ) exp = 3 ).
    cl_abap_unit_assert=>assert_equals( act = dates[ 3 ]-equipment exp = 'A' ).
  ENDMETHOD.
ENDCLASS.
