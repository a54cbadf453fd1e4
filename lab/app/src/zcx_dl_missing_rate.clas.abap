"! No exchange rate is maintained for a currency.
CLASS zcx_dl_missing_rate DEFINITION PUBLIC INHERITING FROM cx_no_check FINAL CREATE PUBLIC.
ENDCLASS.

CLASS zcx_dl_missing_rate IMPLEMENTATION.
ENDCLASS.
