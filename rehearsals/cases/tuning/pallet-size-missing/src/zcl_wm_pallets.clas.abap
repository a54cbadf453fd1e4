CLASS zcl_wm_pallets DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS full_pallets
      IMPORTING iv_material       TYPE zwm_pallet-material
                iv_quantity       TYPE i
      RETURNING VALUE(rv_pallets) TYPE i.
ENDCLASS.

CLASS zcl_wm_pallets IMPLEMENTATION.
  METHOD full_pallets.
    DATA ls_pallet TYPE zwm_pallet.

    SELECT SINGLE * FROM zwm_pallet INTO ls_pallet WHERE material = iv_material.
    rv_pallets = iv_quantity DIV ls_pallet-pieces.
  ENDMETHOD.
ENDCLASS.
