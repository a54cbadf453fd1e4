CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS no_stops FOR TESTING RAISING cx_static_check.
    METHODS two_stops FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD no_stops.
    DATA: lt_stops TYPE string_table, lv_from TYPE string, lv_to TYPE string.
    cl_abap_unit_assert=>assert_equals( act = zcl_le_tour=>first_stop( lt_stops ) exp = `` ).
    PERFORM ends_of_tour IN PROGRAM zle_tour_sheet USING lt_stops CHANGING lv_from lv_to.
    cl_abap_unit_assert=>assert_equals( act = lv_from && lv_to exp = `` ).
  ENDMETHOD.

  METHOD two_stops.
    DATA: lv_from TYPE string, lv_to TYPE string.
    DATA(lt_stops) = VALUE string_table( ( `A` ) ( `B` ) ).
    PERFORM ends_of_tour IN PROGRAM zle_tour_sheet USING lt_stops CHANGING lv_from lv_to.
    cl_abap_unit_assert=>assert_equals( act = lv_from && lv_to exp = `AB` ).
  ENDMETHOD.
ENDCLASS.
