CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS large FOR TESTING RAISING cx_static_check.
    METHODS small FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD large.
    DATA(kwh) = zcl_is_meter=>monthly_kwh( VALUE #( ( watt_hours = 2000000000 ) ( watt_hours = 1000000000 ) ) ).
    cl_abap_unit_assert=>assert_equals( act = kwh exp = 1500000 ).
  ENDMETHOD.

  METHOD small.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_is_meter=>monthly_kwh( VALUE #( ( watt_hours = 4000 ) ( watt_hours = 8000 ) ) )
      exp = 6 ).
  ENDMETHOD.
ENDCLASS.
