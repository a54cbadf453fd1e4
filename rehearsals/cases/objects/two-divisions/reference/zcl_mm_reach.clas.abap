CLASS zcl_mm_reach DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    "! Zero where there is no usage.
    CLASS-METHODS in_days IMPORTING stock TYPE i issued TYPE i days TYPE i RETURNING VALUE(result) TYPE i.
ENDCLASS.

CLASS zcl_mm_reach IMPLEMENTATION.
  METHOD in_days.
    DATA(usage) = zcl_mm_usage=>per_day( issued = issued days = days ).
    CHECK usage <> 0.
    result = stock / usage.
  ENDMETHOD.
ENDCLASS.
