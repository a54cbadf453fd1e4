CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS overseas FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD overseas.
    DATA(cut) = NEW zcl_tm_freight( VALUE #( ( country = 'NL' per_kg = 3 ) ) ).
    cl_abap_unit_assert=>assert_equals( act = cut->charge( iv_country = 'JP' iv_kg = 2 ) exp = 28 ).
    cl_abap_unit_assert=>assert_equals( act = cut->charge( iv_country = 'NL' iv_kg = 0 ) exp = 3 ).
  ENDMETHOD.
ENDCLASS.
