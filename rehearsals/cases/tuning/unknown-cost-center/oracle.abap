CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS unknown FOR TESTING RAISING cx_static_check.
    METHODS known FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD unknown.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_tv_claim_check=>check( iv_claimant = 'A' iv_cost_center = '7700' )
      exp = `Unknown cost center` ).
  ENDMETHOD.

  METHOD known.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_tv_claim_check=>check( iv_claimant = 'A' iv_cost_center = '1000' )
      exp = `` ).
  ENDMETHOD.
ENDCLASS.
