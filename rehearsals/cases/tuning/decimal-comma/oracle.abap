CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS comma FOR TESTING RAISING cx_static_check.
    METHODS point FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD comma.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_mm_price_import=>read_line( `A|3,75` )-price
      exp = CONV decfloat34( '3.75' ) ).
  ENDMETHOD.

  METHOD point.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_mm_price_import=>read_line( `A|3.25` )-price
      exp = CONV decfloat34( '3.25' ) ).
  ENDMETHOD.
ENDCLASS.
