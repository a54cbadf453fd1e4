CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS new_plants_get_a_total FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD new_plants_get_a_total.
    DATA totals TYPE zcl_mm_plant_totals=>ty_stocks.
    zcl_mm_plant_totals=>post(
      EXPORTING it_movements = VALUE #( ( plant = 'A' quantity = 1 ) ( plant = 'B' quantity = 2 ) ( plant = 'A' quantity = 4 ) )
      CHANGING  ct_totals    = totals ).
    cl_abap_unit_assert=>assert_equals( act = totals[ plant = 'A' ]-quantity exp = 5 ).
    cl_abap_unit_assert=>assert_equals( act = totals[ plant = 'B' ]-quantity exp = 2 ).
  ENDMETHOD.
ENDCLASS.
