CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS without_log FOR TESTING RAISING cx_static_check.
    METHODS with_log FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD without_log.
    cl_abap_unit_assert=>assert_equals( act = zcl_if_row_check=>is_valid( `x` ) exp = abap_false ).
    cl_abap_unit_assert=>assert_equals( act = zcl_if_import=>count_valid( VALUE #( ( `x` ) ( `1;2` ) ) ) exp = 1 ).
  ENDMETHOD.

  METHOD with_log.
    DATA(log) = NEW zcl_if_log( ).
    zcl_if_import=>count_valid( rows = VALUE #( ( `x` ) ) log = log ).
    cl_abap_unit_assert=>assert_equals( act = lines( log->entries ) exp = 2 ).
  ENDMETHOD.
ENDCLASS.
