DATA: gt_cells TYPE string_table,
      gv_hours TYPE i.

PARAMETERS p_cells TYPE char50.
