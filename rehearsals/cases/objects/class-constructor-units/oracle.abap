CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS both_lists FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD both_lists.
    cl_abap_unit_assert=>assert_equals( act = zcl_mm_units=>is_known( 'KG' ) exp = abap_true ).
    cl_abap_unit_assert=>assert_equals( act = zcl_mm_units=>is_known( 'PAL' ) exp = abap_true ).
    cl_abap_unit_assert=>assert_equals( act = zcl_mm_units=>is_known( 'L' ) exp = abap_false ).
  ENDMETHOD.
ENDCLASS.
