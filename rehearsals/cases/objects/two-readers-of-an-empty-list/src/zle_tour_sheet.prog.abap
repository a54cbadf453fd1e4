REPORT zle_tour_sheet.

DATA: gt_stops TYPE string_table,
      gv_from  TYPE string,
      gv_to    TYPE string.

START-OF-SELECTION.
  PERFORM ends_of_tour USING gt_stops CHANGING gv_from gv_to.
  WRITE: gv_from, gv_to.

* Both ends are initial for a tour with no stops.
FORM ends_of_tour USING pt_stops TYPE string_table CHANGING cv_from TYPE string cv_to TYPE string.
  cv_from = zcl_le_tour=>first_stop( pt_stops ).
  cv_to = pt_stops[ lines( pt_stops ) ].
ENDFORM.
