CLASS zcl_wm_scale DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS constructor IMPORTING iv_tare TYPE i.
    "! A telegram holds the status and the gross weight. Newer scales append " kg".
    METHODS net_weight
      IMPORTING iv_telegram  TYPE string
      RETURNING VALUE(rv_kg) TYPE i.
  PRIVATE SECTION.
    DATA mv_tare TYPE i.
ENDCLASS.

CLASS zcl_wm_scale IMPLEMENTATION.
  METHOD constructor.
    mv_tare = iv_tare.
  ENDMETHOD.

  METHOD net_weight.
    DATA: lv_status TYPE string,
          lv_weight TYPE string,
          lv_gross  TYPE i.

    SPLIT iv_telegram AT ';' INTO lv_status lv_weight.
    IF lv_status <> 'ST'.
      RETURN.
    ENDIF.
    REPLACE 'kg' IN lv_weight WITH ''.
    CONDENSE lv_weight.
    lv_gross = lv_weight.
    rv_kg = lv_gross - mv_tare.
  ENDMETHOD.
ENDCLASS.
