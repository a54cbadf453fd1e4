CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS free FOR TESTING RAISING cx_static_check.
    METHODS priced FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD free.
    DATA(item) = VALUE if_ex_demo_item_check=>ty_item( discount = 2 percent = 7 ).
    NEW zcl_im_item_check( )->if_ex_demo_item_check~enrich( CHANGING cs_item = item ).
    cl_abap_unit_assert=>assert_equals( act = item-percent exp = 0 ).
  ENDMETHOD.

  METHOD priced.
    DATA(item) = VALUE if_ex_demo_item_check=>ty_item( gross = 50 discount = 5 ).
    NEW zcl_im_item_check( )->if_ex_demo_item_check~enrich( CHANGING cs_item = item ).
    cl_abap_unit_assert=>assert_equals( act = item-percent exp = 10 ).
  ENDMETHOD.
ENDCLASS.
