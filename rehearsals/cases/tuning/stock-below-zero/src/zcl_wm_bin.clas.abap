CLASS zcl_wm_bin DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    DATA mv_stock TYPE i READ-ONLY.
    METHODS constructor IMPORTING iv_stock TYPE i.
    METHODS take IMPORTING iv_quantity TYPE i.
ENDCLASS.

CLASS zcl_wm_bin IMPLEMENTATION.
  METHOD constructor.
    mv_stock = iv_stock.
  ENDMETHOD.

  METHOD take.
    mv_stock = mv_stock - iv_quantity.
    IF mv_stock < 0.
*     The quantity was reserved before, so the stock tables disagree
      MESSAGE 'Negative stock in the bin' TYPE 'X'.
    ENDIF.
  ENDMETHOD.
ENDCLASS.
