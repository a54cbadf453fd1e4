CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS long FOR TESTING RAISING cx_static_check.
    METHODS exact FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD long.
    cl_abap_unit_assert=>assert_equals( act = zcl_fi_card_mask=>last_four( `987654` ) exp = `7654` ).
  ENDMETHOD.

  METHOD exact.
    cl_abap_unit_assert=>assert_equals( act = zcl_fi_card_mask=>last_four( `1234` ) exp = `1234` ).
  ENDMETHOD.
ENDCLASS.
