FUNCTION z_sd_average_price.
*"----------------------------------------------------------------------
*"*"Local Interface:
*"  EXPORTING
*"     VALUE(EV_PRICE) TYPE  ZSD_LINE-AMOUNT
*"  TABLES
*"      IT_LINES STRUCTURE  ZSD_LINE
*"----------------------------------------------------------------------
  " The price is zero where nothing was delivered.
  DATA: ls_line     TYPE zsd_line,
        lv_quantity TYPE i,
        lv_amount   TYPE zsd_line-amount.

  LOOP AT it_lines INTO ls_line.
    ADD ls_line-quantity TO lv_quantity.
    ADD ls_line-amount TO lv_amount.
  ENDLOOP.
  CHECK lv_quantity <> 0.
  ev_price = lv_amount / lv_quantity.
ENDFUNCTION.
