CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS nothing_to_pay FOR TESTING RAISING cx_static_check.
    METHODS one_to_pay FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD nothing_to_pay.
    DATA(file) = NEW zcl_fi_payment_run( )->execute( VALUE #( ( vendor = 'A' cents = 1 blocked = abap_true ) ) ).
    cl_abap_unit_assert=>assert_equals( act = lines( file ) exp = 0 ).
  ENDMETHOD.

  METHOD one_to_pay.
    DATA(file) = NEW zcl_fi_payment_run( )->execute( VALUE #( ( vendor = 'A' blocked = abap_true ) ( vendor = 'B' ) ) ).
    cl_abap_unit_assert=>assert_equals( act = lines( file ) exp = 2 ).
  ENDMETHOD.
ENDCLASS.
