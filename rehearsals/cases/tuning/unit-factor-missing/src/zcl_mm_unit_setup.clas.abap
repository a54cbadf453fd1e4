CLASS zcl_mm_unit_setup DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_mm_unit_setup IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(ls_unit) = VALUE zmm_unit( material = 'SCREW-M8' unit = 'BOX' factor = 200 ).
    INSERT zmm_unit FROM @ls_unit.
  ENDMETHOD.
ENDCLASS.
