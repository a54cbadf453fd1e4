"! Converts amounts into euros, at the rates that accounting maintains in ZDL_RATE.
CLASS zcl_dl_exchange DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS in_euros
      IMPORTING iv_amount       TYPE zdl_order-total
                iv_currency     TYPE zdl_rate-currency
      RETURNING VALUE(rv_euros) TYPE zdl_order-total.
ENDCLASS.

CLASS zcl_dl_exchange IMPLEMENTATION.
  METHOD in_euros.
    SELECT SINGLE rate FROM zdl_rate
      WHERE currency = @iv_currency
      INTO @DATA(lv_rate).
    IF sy-subrc <> 0.
      " A guessed rate would end up in the books.
      RAISE SHORTDUMP TYPE zcx_dl_missing_rate.
    ENDIF.

    rv_euros = iv_amount * lv_rate.
  ENDMETHOD.
ENDCLASS.
