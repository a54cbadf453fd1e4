CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS list FOR TESTING RAISING cx_static_check.
    METHODS function FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD list.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_fi_vat_list=>countries( VALUE #( ( `X` ) ( `??` ) ( `FR99` ) ) )
      exp = VALUE string_table( ( `FR` ) ) ).
  ENDMETHOD.

  METHOD function.
    CALL FUNCTION 'Z_FI_VAT_COUNTRY' EXPORTING iv_number = `X` EXCEPTIONS invalid = 1.
    DATA(lv_subrc) = sy-subrc.
    cl_abap_unit_assert=>assert_equals( act = lv_subrc exp = 1 ).
  ENDMETHOD.
ENDCLASS.
