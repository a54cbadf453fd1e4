CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS three FOR TESTING RAISING cx_static_check.
    METHODS one FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD three.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_pm_readings=>changes( VALUE #( ( 1 ) ( 4 ) ( 9 ) ) )
      exp = VALUE zcl_pm_readings=>ty_values( ( 3 ) ( 5 ) ) ).
  ENDMETHOD.

  METHOD one.
    cl_abap_unit_assert=>assert_equals( act = lines( zcl_pm_readings=>changes( VALUE #( ( 1 ) ) ) ) exp = 0 ).
  ENDMETHOD.
ENDCLASS.
