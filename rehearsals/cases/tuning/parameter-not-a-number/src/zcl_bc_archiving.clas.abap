CLASS zcl_bc_archiving DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS cutoff
      IMPORTING iv_today       TYPE d
      RETURNING VALUE(rv_date) TYPE d.
ENDCLASS.

CLASS zcl_bc_archiving IMPLEMENTATION.
  METHOD cutoff.
    DATA lv_days TYPE i.

    SELECT SINGLE setting FROM zbc_setting WHERE name = 'RETENTION_DAYS' INTO @DATA(lv_setting).
    lv_days = lv_setting.
    rv_date = iv_today - lv_days.
  ENDMETHOD.
ENDCLASS.
