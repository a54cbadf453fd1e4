CLASS zcl_wm_fixed_bins DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES zif_wm_stock.
ENDCLASS.

CLASS zcl_wm_fixed_bins IMPLEMENTATION.
  METHOD zif_wm_stock~bin_of.
    result = |R-{ material(2) }|.
  ENDMETHOD.
ENDCLASS.
