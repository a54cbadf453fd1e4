CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS short FOR TESTING RAISING cx_static_check.
    METHODS long FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD short.
    DATA lv_project TYPE string.
    CALL FUNCTION 'EXIT_SAPLDEM_001' EXPORTING i_reference = `X1` IMPORTING e_project = lv_project.
    cl_abap_unit_assert=>assert_equals( act = lv_project exp = `` ).
  ENDMETHOD.

  METHOD long.
    DATA lv_project TYPE string.
    CALL FUNCTION 'EXIT_SAPLDEM_001' EXPORTING i_reference = `P1234-07` IMPORTING e_project = lv_project.
    cl_abap_unit_assert=>assert_equals( act = lv_project exp = `P1234` ).
  ENDMETHOD.
ENDCLASS.
