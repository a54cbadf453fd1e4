CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS unknown FOR TESTING RAISING cx_static_check.
    METHODS known FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD unknown.
    CALL FUNCTION 'Z_MM_PLANT_BUFFER' EXPORTING iv_werks = '3000' iv_fabkl = 'US'.
    CALL FUNCTION 'Z_MM_PLANT_CALENDAR' EXPORTING iv_werks = '4000' EXCEPTIONS not_found = 1.
    DATA(lv_subrc) = sy-subrc.
    cl_abap_unit_assert=>assert_equals( act = lv_subrc exp = 1 ).
  ENDMETHOD.

  METHOD known.
    DATA lv_fabkl TYPE char2.
    CALL FUNCTION 'Z_MM_PLANT_BUFFER' EXPORTING iv_werks = '3000' iv_fabkl = 'US'.
    CALL FUNCTION 'Z_MM_PLANT_CALENDAR' EXPORTING iv_werks = '3000' IMPORTING ev_fabkl = lv_fabkl.
    cl_abap_unit_assert=>assert_equals( act = lv_fabkl exp = 'US' ).
  ENDMETHOD.
ENDCLASS.
