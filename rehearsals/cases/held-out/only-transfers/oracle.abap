CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS mixed FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD mixed.
    DATA(fees) = zcl_fi_bank_file=>fees( VALUE #( ( NEW zcl_fi_payment( ) ) ( NEW zcl_fi_transfer( ) ) ) ).
    cl_abap_unit_assert=>assert_equals( act = fees exp = 2 ).
  ENDMETHOD.
ENDCLASS.
