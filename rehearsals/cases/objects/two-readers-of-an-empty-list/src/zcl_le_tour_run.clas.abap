CLASS zcl_le_tour_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_le_tour_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    SUBMIT zle_tour_sheet AND RETURN.
  ENDMETHOD.
ENDCLASS.
