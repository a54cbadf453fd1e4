CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS major_only FOR TESTING RAISING cx_static_check.
    METHODS both FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD major_only.
    DATA(version) = NEW zcl_bc_version( `3` ).
    cl_abap_unit_assert=>assert_equals( act = |{ version->major }.{ version->minor }| exp = `3.0` ).
  ENDMETHOD.

  METHOD both.
    cl_abap_unit_assert=>assert_equals( act = NEW zcl_bc_version( `3.4` )->minor exp = 4 ).
  ENDMETHOD.
ENDCLASS.
