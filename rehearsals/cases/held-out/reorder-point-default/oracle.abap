CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS below_default FOR TESTING RAISING cx_static_check.
    METHODS at_default FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD below_default.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_mm_reorder=>is_due( it_points = VALUE #( ) iv_matnr = 'X' iv_stock = 24 )
      exp = abap_true ).
  ENDMETHOD.

  METHOD at_default.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_mm_reorder=>is_due( it_points = VALUE #( ) iv_matnr = 'X' iv_stock = 25 )
      exp = abap_false ).
  ENDMETHOD.
ENDCLASS.
