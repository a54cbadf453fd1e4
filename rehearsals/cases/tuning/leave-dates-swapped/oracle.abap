CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS three_days FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD three_days.
    cl_abap_unit_assert=>assert_equals(
      act = NEW zcl_hr_leave( 10 )->remaining_after( VALUE #( begda = '20260504' endda = '20260506' ) )
      exp = 7 ).
  ENDMETHOD.
ENDCLASS.
