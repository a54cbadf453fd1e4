CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS no_middle_name FOR TESTING RAISING cx_static_check.
    METHODS three_names FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD no_middle_name.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_hr_badge=>initials( VALUE #( given = `xx` family = `zz` ) )
      exp = `XZ` ).
  ENDMETHOD.

  METHOD three_names.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_hr_badge=>initials( VALUE #( given = `xx` middle = `y` family = `zz` ) )
      exp = `XYZ` ).
  ENDMETHOD.
ENDCLASS.
