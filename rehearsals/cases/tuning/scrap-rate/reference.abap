CLASS zcl_pp_scrap DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_output,
             work_center TYPE c LENGTH 8,
             good        TYPE i,
             scrap       TYPE i,
           END OF ty_output,
           ty_outputs TYPE STANDARD TABLE OF ty_output WITH EMPTY KEY,
           BEGIN OF ty_rate,
             work_center TYPE c LENGTH 8,
             percent     TYPE p LENGTH 4 DECIMALS 1,
           END OF ty_rate,
           ty_rates TYPE STANDARD TABLE OF ty_rate WITH EMPTY KEY.
    "! One line for each work center of the shift.
    METHODS rates
      IMPORTING outputs       TYPE ty_outputs
      RETURNING VALUE(result) TYPE ty_rates.
ENDCLASS.

CLASS zcl_pp_scrap IMPLEMENTATION.
  METHOD rates.
    DATA rate TYPE ty_rate.
    LOOP AT outputs INTO DATA(output).
      rate-work_center = output-work_center.
      CLEAR rate-percent.
      IF output-good + output-scrap > 0.
        rate-percent = 100 / ( output-good + output-scrap ) * output-scrap.
      ENDIF.
      APPEND rate TO result.
    ENDLOOP.
  ENDMETHOD.
ENDCLASS.
