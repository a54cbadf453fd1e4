CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS mixed FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD mixed.
    DATA(settings) = zcl_bc_settings_file=>settings( VALUE #( ( `` ) ( `#x` ) ( `k=v` ) ) ).
    cl_abap_unit_assert=>assert_equals( act = settings exp = VALUE string_table( ( `k=v` ) ) ).
  ENDMETHOD.
ENDCLASS.
