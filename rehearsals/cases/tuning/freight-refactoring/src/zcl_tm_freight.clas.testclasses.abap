CLASS ltc_freight DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS neighbour FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_freight IMPLEMENTATION.
  METHOD neighbour.
    DATA(cut) = NEW zcl_tm_freight( VALUE #( ( country = 'NL' per_kg = 3 ) ) ).
    cl_abap_unit_assert=>assert_equals( act = cut->charge( iv_country = 'NL' iv_kg = 4 ) exp = 12 ).
  ENDMETHOD.
ENDCLASS.
