REPORT zmm_coverage.

PARAMETERS: p_issued TYPE i,
            p_days   TYPE i.

DATA gv_daily TYPE i.

START-OF-SELECTION.
  PERFORM daily_usage USING p_issued CHANGING gv_daily.
  WRITE gv_daily.

* Without a period there is no daily usage, and the list shows 0.
FORM daily_usage USING pv_issued TYPE i CHANGING cv_daily TYPE i.
  CLEAR cv_daily.
  CHECK p_days <> 0.
  cv_daily = pv_issued / p_days.
ENDFORM.

FORM set_period USING pv_days TYPE i.
  p_days = pv_days.
ENDFORM.
