CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS with_idle_machine FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD with_idle_machine.
    cl_abap_unit_assert=>assert_equals( act = zcl_pp_load=>peak( 'L1' ) exp = 90 ).
  ENDMETHOD.
ENDCLASS.
