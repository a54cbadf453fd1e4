CLASS zcl_edi_segment DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS quantity
      IMPORTING iv_segment         TYPE string
      RETURNING VALUE(rv_quantity) TYPE i
      RAISING   zcx_edi_malformed.
ENDCLASS.

CLASS zcl_edi_segment IMPLEMENTATION.
  METHOD quantity.
    DATA: lv_tag   TYPE string,
          lv_value TYPE string.

    SPLIT iv_segment AT '+' INTO lv_tag lv_value.
    IF lv_tag <> 'QTY' OR lv_value IS INITIAL OR lv_value CN '0123456789'.
      RAISE EXCEPTION TYPE zcx_edi_malformed.
    ENDIF.
    rv_quantity = lv_value.
  ENDMETHOD.
ENDCLASS.
