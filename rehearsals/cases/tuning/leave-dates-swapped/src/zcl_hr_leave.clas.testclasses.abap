CLASS ltc_leave DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS one_day FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_leave IMPLEMENTATION.
  METHOD one_day.
    cl_abap_unit_assert=>assert_equals(
      act = NEW zcl_hr_leave( 30 )->remaining_after( VALUE #( begda = '20260504' endda = '20260504' ) )
      exp = 29 ).
  ENDMETHOD.
ENDCLASS.
