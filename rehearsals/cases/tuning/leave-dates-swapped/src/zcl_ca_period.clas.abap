CLASS zcl_ca_period DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS days
      IMPORTING iv_begin       TYPE d
                iv_end         TYPE d
      RETURNING VALUE(rv_days) TYPE i.
ENDCLASS.

CLASS zcl_ca_period IMPLEMENTATION.
  METHOD days.
    IF iv_end < iv_begin.
      RAISE EXCEPTION TYPE zcx_ca_bad_period.
    ENDIF.
    rv_days = iv_end - iv_begin + 1.
  ENDMETHOD.
ENDCLASS.
