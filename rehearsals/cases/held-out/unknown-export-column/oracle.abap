CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS keeps_places FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD keeps_places.
    DATA(cells) = zcl_ca_csv_row=>cells( is_row = VALUE #( lgort = 'L' ) it_columns = VALUE #( ( `X` ) ( `LGORT` ) ) ).
    cl_abap_unit_assert=>assert_equals( act = cells exp = VALUE string_table( ( `` ) ( `L` ) ) ).
  ENDMETHOD.
ENDCLASS.
