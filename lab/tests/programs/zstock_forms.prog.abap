CLASS lcl_stock DEFINITION.
  PUBLIC SECTION.
    CLASS-METHODS peek.
ENDCLASS.

CLASS lcl_stock IMPLEMENTATION.
  METHOD peek.
    FIELD-SYMBOLS <total> TYPE i.
    gv_share = <total>.
  ENDMETHOD.
ENDCLASS.

FORM per_day USING VALUE(IV_TOTAL) TYPE i iv_days TYPE i CHANGING cv_share TYPE i.
  cv_share = iv_total / iv_days.
  iv_total = 0.
ENDFORM.

CLASS ltc_stock DEFINITION FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS a_week FOR TESTING.
ENDCLASS.

CLASS ltc_stock IMPLEMENTATION.
  METHOD a_week.
    PERFORM per_day USING 14 7 CHANGING gv_share.
    cl_abap_unit_assert=>assert_equals( act = gv_share exp = 2 ).
  ENDMETHOD.
ENDCLASS.
