CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS between_stops_only FOR TESTING RAISING cx_static_check.
    METHODS last_leg_counts FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD between_stops_only.
    cl_abap_unit_assert=>assert_equals(
      act = NEW zcl_tm_route( VALUE #( ( km = 0 ) ( km = 42 ) ( km = 67 ) ) )->longest_leg( )
      exp = 42 ).
  ENDMETHOD.

  METHOD last_leg_counts.
    cl_abap_unit_assert=>assert_equals(
      act = NEW zcl_tm_route( VALUE #( ( km = 0 ) ( km = 10 ) ( km = 40 ) ) )->longest_leg( )
      exp = 30 ).
  ENDMETHOD.
ENDCLASS.
