REPORT zstock.

INCLUDE zstock_top.
INCLUDE zstock_forms.

INITIALIZATION.
  gv_total = 100.

AT SELECTION-SCREEN.
  ASSERT p_days >= 0.

END-OF-SELECTION.
  gv_share = gv_total / lines( s_plant ).

START-OF-SELECTION.
  DATA(lv_days) = p_days.
  IF lv_days = 99.
    lcl_stock=>peek( ).
  ENDIF.
  PERFORM per_day USING gv_total lv_days CHANGING gv_share.
