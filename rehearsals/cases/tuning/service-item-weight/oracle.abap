CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS service FOR TESTING RAISING cx_static_check.
    METHODS goods FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD service.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_sd_packing=>grams_to_ship( NEW zcl_sd_service_item( 8 ) )
      exp = 0 ).
  ENDMETHOD.

  METHOD goods.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_sd_packing=>grams_to_ship( NEW zcl_sd_goods_item( pieces = 3 grams = 20 ) )
      exp = 60 ).
  ENDMETHOD.
ENDCLASS.
