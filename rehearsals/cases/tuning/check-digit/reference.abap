CLASS zcl_le_check_digit DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS calculate
      IMPORTING iv_number       TYPE string
      RETURNING VALUE(rv_digit) TYPE i.
ENDCLASS.

CLASS zcl_le_check_digit IMPLEMENTATION.
  METHOD calculate.
    DATA: lv_offset TYPE i,
          lv_digit  TYPE i,
          lv_sum    TYPE i.

    DO strlen( iv_number ) TIMES.
      lv_offset = sy-index - 1.
      lv_digit = iv_number+lv_offset(1).
      lv_sum = lv_sum + lv_digit * sy-index.
    ENDDO.
    rv_digit = lv_sum MOD 11.
  ENDMETHOD.
ENDCLASS.
