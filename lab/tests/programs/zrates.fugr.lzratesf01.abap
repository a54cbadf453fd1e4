FORM remember USING iv_rate TYPE i.
  ASSERT iv_rate < 60.
  gv_last = iv_rate.
ENDFORM.
