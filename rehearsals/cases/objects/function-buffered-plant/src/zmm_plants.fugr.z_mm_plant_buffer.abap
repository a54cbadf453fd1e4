FUNCTION z_mm_plant_buffer.
*"----------------------------------------------------------------------
*"*"Local Interface:
*"  IMPORTING
*"     VALUE(IV_WERKS) TYPE  CHAR4
*"     VALUE(IV_FABKL) TYPE  CHAR2
*"----------------------------------------------------------------------
  DATA ls_plant TYPE ty_plant.

  ls_plant-werks = iv_werks.
  ls_plant-fabkl = iv_fabkl.
  INSERT ls_plant INTO TABLE gt_plants.
ENDFUNCTION.
