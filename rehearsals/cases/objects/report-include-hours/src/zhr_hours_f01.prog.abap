* Cells that hold no number, such as an absence code, do not count.
FORM sum_hours USING pt_cells TYPE string_table CHANGING cv_hours TYPE i.
  DATA: lv_cell  TYPE string,
        lv_hours TYPE i.

  CLEAR cv_hours.
  LOOP AT pt_cells INTO lv_cell.
    IF lv_cell IS INITIAL.
      CONTINUE.
    ENDIF.
    MOVE lv_cell TO lv_hours.
    ADD lv_hours TO cv_hours.
  ENDLOOP.
ENDFORM.
