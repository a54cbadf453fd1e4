CLASS zcl_wm_label_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_wm_label_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA lv_label TYPE string.
    CALL FUNCTION 'Z_WM_LABEL_TEXT' EXPORTING iv_text = `hex nut` IMPORTING ev_label = lv_label.
  ENDMETHOD.
ENDCLASS.
