CLASS zcl_hr_absence DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES ty_hours TYPE p LENGTH 7 DECIMALS 2.
    TYPES: BEGIN OF ty_day,
             planned TYPE ty_hours,
             absent  TYPE ty_hours,
           END OF ty_day,
           ty_days TYPE STANDARD TABLE OF ty_day WITH EMPTY KEY.
    "! Absence in percent of the planned hours. A period with no planned hours has a rate of 0.
    METHODS rate IMPORTING days TYPE ty_days RETURNING VALUE(result) TYPE ty_hours.
ENDCLASS.

CLASS zcl_hr_absence IMPLEMENTATION.
  METHOD rate.
    DATA total TYPE ty_day.
    LOOP AT days INTO DATA(day).
      total-planned = total-planned + day-planned.
      total-absent = total-absent + day-absent.
    ENDLOOP.
    result = total-absent * 100 / total-planned.
  ENDMETHOD.
ENDCLASS.
