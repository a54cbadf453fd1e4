FUNCTION z_fi_vat_country.
*"----------------------------------------------------------------------
*"*"Local Interface:
*"  IMPORTING
*"     VALUE(IV_NUMBER) TYPE  STRING
*"  EXPORTING
*"     VALUE(EV_COUNTRY) TYPE  STRING
*"  EXCEPTIONS
*"      INVALID
*"----------------------------------------------------------------------
  IF iv_number CA '?' OR strlen( iv_number ) < 2.
    RAISE invalid.
  ENDIF.
  ev_country = iv_number(2).
ENDFUNCTION.
