CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS collected FOR TESTING RAISING cx_static_check.
    METHODS urgent FOR TESTING RAISING cx_static_check.
    METHODS heavy FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD collected.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_sd_dispatch=>carrier( VALUE #( priority = 'S' weight = 50 ) )
      exp = 'PICKUP' ).
  ENDMETHOD.

  METHOD urgent.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_sd_dispatch=>carrier( VALUE #( priority = '1' weight = 50 ) )
      exp = 'EXPRESS' ).
  ENDMETHOD.

  METHOD heavy.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_sd_dispatch=>carrier( VALUE #( priority = '2' weight = 50 ) )
      exp = 'FREIGHT' ).
  ENDMETHOD.
ENDCLASS.
