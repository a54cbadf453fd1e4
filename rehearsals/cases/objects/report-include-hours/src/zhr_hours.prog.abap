REPORT zhr_hours.

INCLUDE zhr_hours_top.
INCLUDE zhr_hours_f01.

START-OF-SELECTION.
  SPLIT p_cells AT ';' INTO TABLE gt_cells.
  PERFORM sum_hours USING gt_cells CHANGING gv_hours.
  WRITE gv_hours.
