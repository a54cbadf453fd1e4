CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS found FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD found.
    DATA(elements) = NEW zcl_co_elements( ).
    elements->add( iv_element = '12' iv_budget = 5 ).
    cl_abap_unit_assert=>assert_equals( act = elements->budget( '12' ) exp = 5 ).
  ENDMETHOD.
ENDCLASS.
