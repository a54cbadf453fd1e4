CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS every_digit_counts FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD every_digit_counts.
    cl_abap_unit_assert=>assert_equals( act = zcl_le_check_digit=>calculate( `123` ) exp = 3 ).
    cl_abap_unit_assert=>assert_equals( act = zcl_le_check_digit=>calculate( `7` ) exp = 7 ).
  ENDMETHOD.
ENDCLASS.
