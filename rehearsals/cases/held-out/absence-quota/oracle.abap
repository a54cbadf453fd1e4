CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS unplanned FOR TESTING RAISING cx_static_check.
    METHODS planned FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD unplanned.
    cl_abap_unit_assert=>assert_equals( act = NEW zcl_hr_absence( )->rate( VALUE #( ( absent = 2 ) ) ) exp = 0 ).
  ENDMETHOD.

  METHOD planned.
    cl_abap_unit_assert=>assert_equals(
      act = NEW zcl_hr_absence( )->rate( VALUE #( ( planned = 8 absent = 2 ) ) )
      exp = 25 ).
  ENDMETHOD.
ENDCLASS.
