DATA: gv_total TYPE i,
      gv_share TYPE i.
PARAMETERS p_days TYPE i DEFAULT 7.
SELECT-OPTIONS s_plant FOR gv_total.
