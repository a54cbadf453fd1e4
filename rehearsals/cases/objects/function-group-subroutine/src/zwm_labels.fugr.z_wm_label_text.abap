FUNCTION z_wm_label_text.
*"----------------------------------------------------------------------
*"*"Local Interface:
*"  IMPORTING
*"     VALUE(IV_TEXT) TYPE  STRING
*"  EXPORTING
*"     VALUE(EV_LABEL) TYPE  STRING
*"----------------------------------------------------------------------
  PERFORM fit_label USING iv_text CHANGING ev_label.
ENDFUNCTION.
