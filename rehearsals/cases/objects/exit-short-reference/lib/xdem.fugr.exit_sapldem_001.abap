FUNCTION exit_sapldem_001.
*"----------------------------------------------------------------------
*"*"Local Interface:
*"  IMPORTING
*"     VALUE(I_REFERENCE) TYPE  STRING
*"  EXPORTING
*"     VALUE(E_PROJECT) TYPE  STRING
*"----------------------------------------------------------------------
  INCLUDE zxdemu01.
ENDFUNCTION.
