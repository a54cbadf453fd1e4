CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS as_it_was_issued FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD as_it_was_issued.
    DATA(cut) = NEW zcl_ws_voucher( ).
    cut->issue( code = `Spring` cents = 7 ).
    cl_abap_unit_assert=>assert_equals( act = cut->value_of( `Spring` ) exp = 7 ).
    cl_abap_unit_assert=>assert_equals( act = cut->value_of( `SPRING` ) exp = 7 ).
  ENDMETHOD.
ENDCLASS.
