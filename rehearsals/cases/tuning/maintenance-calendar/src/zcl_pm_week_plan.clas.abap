CLASS zcl_pm_week_plan DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_pm_week_plan IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    NEW zcl_pm_calendar( )->due_dates(
      EXPORTING it_plans = VALUE #( ( equipment = 'CRANE-2' last_done = '20260110' days = 180 )
                                    ( equipment = 'PUMP-14' last_done = '20260201' days = 30 ) )
      IMPORTING et_dates = DATA(lt_dates) ).
    out->write( lt_dates ).
  ENDMETHOD.
ENDCLASS.
