CLASS zcl_wm_pallet_setup DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_wm_pallet_setup IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(ls_row) = VALUE zwm_pallet( material = 'TILE-30' pieces = 480 ).
    INSERT zwm_pallet FROM @ls_row.
  ENDMETHOD.
ENDCLASS.
