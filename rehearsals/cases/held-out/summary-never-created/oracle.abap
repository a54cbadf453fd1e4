CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS faulty FOR TESTING RAISING cx_static_check.
    METHODS sound FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD faulty.
    cl_abap_unit_assert=>assert_equals( act = NEW zcl_md_check( )->check_one( `` ) exp = 1 ).
  ENDMETHOD.

  METHOD sound.
    cl_abap_unit_assert=>assert_equals( act = NEW zcl_md_check( )->check_one( `A` ) exp = 0 ).
  ENDMETHOD.
ENDCLASS.
