CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS two FOR TESTING RAISING cx_static_check.
    METHODS none FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD two.
    cl_abap_unit_assert=>assert_equals( act = zcl_wf_steps=>final_role( VALUE #( ( `A` ) ( `B` ) ) ) exp = `B` ).
  ENDMETHOD.

  METHOD none.
    cl_abap_unit_assert=>assert_equals( act = zcl_wf_steps=>final_role( VALUE #( ) ) exp = `` ).
  ENDMETHOD.
ENDCLASS.
