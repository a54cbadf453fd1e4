CLASS zcl_pp_batch_yield DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES ty_yields TYPE STANDARD TABLE OF i WITH EMPTY KEY.
    CLASS-METHODS mean IMPORTING it_yields TYPE ty_yields RETURNING VALUE(rv_mean) TYPE i.
ENDCLASS.

CLASS zcl_pp_batch_yield IMPLEMENTATION.
  METHOD mean.
    DATA: lv_yield TYPE i,
          lv_sum   TYPE i,
          lv_count TYPE i.

    CHECK it_yields IS NOT INITIAL.
    LOOP AT it_yields INTO lv_yield.
      lv_sum = lv_sum + lv_yield.
      lv_count = lv_count + 1.
    ENDLOOP.
    rv_mean = lv_sum / lv_count.
  ENDMETHOD.
ENDCLASS.
