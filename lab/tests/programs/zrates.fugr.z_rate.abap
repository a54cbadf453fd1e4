FUNCTION z_rate.
*"----------------------------------------------------------------------
*"*"Local Interface:
*"  IMPORTING
*"     VALUE(IV_COUNT) TYPE  I
*"     REFERENCE(IV_TOTAL) TYPE  I DEFAULT 60
*"  EXPORTING
*"     VALUE(EV_RATE) TYPE  I
*"  EXCEPTIONS
*"      NEGATIVE
*"----------------------------------------------------------------------
  IF iv_count < 0.
    RAISE negative.
  ENDIF.
  ev_rate = iv_total / iv_count.
  PERFORM remember USING ev_rate.
ENDFUNCTION.
