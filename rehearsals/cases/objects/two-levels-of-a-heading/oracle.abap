CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS short FOR TESTING RAISING cx_static_check.
    METHODS long FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD short.
    cl_abap_unit_assert=>assert_equals( act = NEW zcl_pr_heading( )->text( `Items` ) exp = `ITEMS` ).
    cl_abap_unit_assert=>assert_equals( act = NEW zcl_pr_tab_heading( )->text( `Items` ) exp = `ITEMS` ).
  ENDMETHOD.

  METHOD long.
    cl_abap_unit_assert=>assert_equals(
      act = NEW zcl_pr_tab_heading( )->text( `Conditions and surcharges` )
      exp = `CONDITIO` ).
  ENDMETHOD.
ENDCLASS.
