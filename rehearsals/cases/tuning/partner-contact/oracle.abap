CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS none_then_one FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD none_then_one.
    DATA(cut) = NEW zcl_sd_partners( ).
    cut->add( VALUE #( role = 'SP' number = '1' ) ).
    cl_abap_unit_assert=>assert_equals( act = cut->contact( ) exp = '' ).
    cut->add( VALUE #( role = 'CP' number = '2' ) ).
    cl_abap_unit_assert=>assert_equals( act = cut->contact( ) exp = '2' ).
  ENDMETHOD.
ENDCLASS.
