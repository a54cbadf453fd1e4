CLASS zcl_qm_summary DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS text
      IMPORTING iv_samples     TYPE i
                iv_failed      TYPE i
      RETURNING VALUE(rv_text) TYPE string.
ENDCLASS.

CLASS zcl_qm_summary IMPLEMENTATION.
  METHOD text.
    DATA lv_percent TYPE string.

    IF iv_samples < 0.
      MESSAGE i002(zqm) INTO rv_text.
      RETURN.
    ENDIF.
    lv_percent = |{ iv_failed * 100 / iv_samples }|.
    MESSAGE i001(zqm) WITH lv_percent INTO rv_text.
  ENDMETHOD.
ENDCLASS.
