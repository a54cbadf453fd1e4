CLASS zcl_pm_calendar DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_plan,
             equipment TYPE char10,
             last_done TYPE d,
             days      TYPE i,
           END OF ty_plan,
           ty_plans TYPE STANDARD TABLE OF ty_plan WITH DEFAULT KEY,
           BEGIN OF ty_date,
             due       TYPE d,
             equipment TYPE char10,
           END OF ty_date,
           ty_dates TYPE SORTED TABLE OF ty_date WITH NON-UNIQUE KEY due.
    METHODS due_dates
      IMPORTING it_plans TYPE ty_plans
      EXPORTING et_dates TYPE ty_dates.
ENDCLASS.

CLASS zcl_pm_calendar IMPLEMENTATION.
  METHOD due_dates.
    DATA: ls_plan TYPE ty_plan,
          ls_date TYPE ty_date.

    CLEAR et_dates.
    LOOP AT it_plans INTO ls_plan WHERE days > 0.
      ls_date-equipment = ls_plan-equipment.
      ls_date-due = ls_plan-last_done + ls_plan-days.
      INSERT ls_date INTO TABLE et_dates.
    ENDLOOP.
  ENDMETHOD.
ENDCLASS.
