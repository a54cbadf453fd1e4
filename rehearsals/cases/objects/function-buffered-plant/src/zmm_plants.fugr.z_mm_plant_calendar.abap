FUNCTION z_mm_plant_calendar.
*"----------------------------------------------------------------------
*"*"Local Interface:
*"  IMPORTING
*"     VALUE(IV_WERKS) TYPE  CHAR4
*"  EXPORTING
*"     VALUE(EV_FABKL) TYPE  CHAR2
*"  EXCEPTIONS
*"      NOT_FOUND
*"----------------------------------------------------------------------
  FIELD-SYMBOLS <ls_plant> TYPE ty_plant.

  IF gt_plants IS INITIAL.
    RAISE not_found.
  ENDIF.
  READ TABLE gt_plants ASSIGNING <ls_plant> WITH TABLE KEY werks = iv_werks.
  ev_fabkl = <ls_plant>-fabkl.
ENDFUNCTION.
