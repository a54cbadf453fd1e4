CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS none FOR TESTING RAISING cx_static_check.
    METHODS some FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD none.
    DATA lv_due TYPE d.
    PERFORM oldest_due IN PROGRAM zfi_oldest_item USING '300' CHANGING lv_due.
    cl_abap_unit_assert=>assert_equals( act = lv_due exp = '00000000' ).
  ENDMETHOD.

  METHOD some.
    DATA lv_due TYPE d.
    PERFORM oldest_due IN PROGRAM zfi_oldest_item USING '100' CHANGING lv_due.
    cl_abap_unit_assert=>assert_equals( act = lv_due exp = '20260105' ).
  ENDMETHOD.
ENDCLASS.
