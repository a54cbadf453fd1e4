CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS short_note FOR TESTING RAISING cx_static_check.
    METHODS no_note FOR TESTING RAISING cx_static_check.
    METHODS long_note FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD short_note.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_fi_statement_line=>posting_text( VALUE #( payer = `K1` note = `Rent  May` ) )
      exp = `K1/Rent May` ).
  ENDMETHOD.

  METHOD no_note.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_fi_statement_line=>posting_text( VALUE #( payer = `K1` ) )
      exp = `K1/` ).
  ENDMETHOD.

  METHOD long_note.
    DATA(text) = zcl_fi_statement_line=>posting_text( VALUE #( payer = `K1` note = `Invoice 90001234 and 90001235` ) ).
    cl_abap_unit_assert=>assert_equals( act = text exp = `K1/Invoice 90001234 a` ).
  ENDMETHOD.
ENDCLASS.
