CLASS zcl_pm_cycles DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS in_interval
      IMPORTING iv_days          TYPE i
                iv_cycle_ms      TYPE i
      RETURNING VALUE(rv_cycles) TYPE i.
ENDCLASS.

CLASS zcl_pm_cycles IMPLEMENTATION.
  METHOD in_interval.
    DATA lv_ms TYPE int8.

    CHECK iv_cycle_ms > 0.
    lv_ms = iv_days * 86400000.
    rv_cycles = lv_ms DIV iv_cycle_ms.
  ENDMETHOD.
ENDCLASS.
