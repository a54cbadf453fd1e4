CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS later_counts FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD later_counts.
    DATA(quotes) = zcl_tr_quotes=>current( VALUE #( ( currency = 'A' rate = 1 ) ( currency = 'A' rate = 2 ) ) ).
    cl_abap_unit_assert=>assert_equals( act = lines( quotes ) exp = 1 ).
    cl_abap_unit_assert=>assert_equals( act = quotes[ 1 ]-rate exp = 2 ).
  ENDMETHOD.
ENDCLASS.
