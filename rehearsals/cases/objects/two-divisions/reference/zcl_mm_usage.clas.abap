CLASS zcl_mm_usage DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    "! Zero for a period of no days.
    CLASS-METHODS per_day IMPORTING issued TYPE i days TYPE i RETURNING VALUE(result) TYPE i.
ENDCLASS.

CLASS zcl_mm_usage IMPLEMENTATION.
  METHOD per_day.
    CHECK days <> 0.
    result = issued / days.
  ENDMETHOD.
ENDCLASS.
