CLASS zcl_fi_tax DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES ty_amount TYPE p LENGTH 13 DECIMALS 2.
    CLASS-METHODS gross
      IMPORTING iv_country      TYPE zfi_tax_rate-country
                iv_tax_code     TYPE zfi_tax_rate-tax_code
                iv_net          TYPE ty_amount
      RETURNING VALUE(rv_gross) TYPE ty_amount.
ENDCLASS.

CLASS zcl_fi_tax IMPLEMENTATION.
  METHOD gross.
    DATA lv_percent TYPE zfi_tax_rate-percent.

    SELECT SINGLE percent FROM zfi_tax_rate INTO lv_percent
      WHERE country = iv_country AND tax_code = iv_tax_code.
    ASSERT sy-subrc = 0.
    rv_gross = iv_net + iv_net * lv_percent / 100.
  ENDMETHOD.
ENDCLASS.
