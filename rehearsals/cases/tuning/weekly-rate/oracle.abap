CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS three_days FOR TESTING RAISING cx_static_check.
    METHODS eight_days FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD three_days.
    DATA(due) = NEW zcl_re_rental( )->instalment( VALUE #( first_day = '20260601' last_day = '20260603' total = 90 ) ).
    cl_abap_unit_assert=>assert_equals( act = due exp = 90 ).
  ENDMETHOD.

  METHOD eight_days.
    DATA(due) = NEW zcl_re_rental( )->instalment( VALUE #( first_day = '20260601' last_day = '20260608' total = 90 ) ).
    cl_abap_unit_assert=>assert_equals( act = due exp = 45 ).
  ENDMETHOD.
ENDCLASS.
