CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS short FOR TESTING RAISING cx_static_check.
    METHODS long FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD short.
    DATA lv_label TYPE string.
    CALL FUNCTION 'Z_WM_LABEL_TEXT' EXPORTING iv_text = `washer` IMPORTING ev_label = lv_label.
    cl_abap_unit_assert=>assert_equals( act = lv_label exp = `WASHER` ).
  ENDMETHOD.

  METHOD long.
    DATA lv_label TYPE string.
    CALL FUNCTION 'Z_WM_LABEL_TEXT' EXPORTING iv_text = `countersunk screw` IMPORTING ev_label = lv_label.
    cl_abap_unit_assert=>assert_equals( act = lv_label exp = `COUNTERSUNK ` ).
  ENDMETHOD.
ENDCLASS.
