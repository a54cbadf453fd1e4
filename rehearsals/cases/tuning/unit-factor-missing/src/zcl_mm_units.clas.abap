CLASS zcl_mm_units DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS constructor IMPORTING iv_material TYPE zmm_unit-material.
    METHODS in_pieces
      IMPORTING iv_quantity      TYPE i
                iv_unit          TYPE zmm_unit-unit
      RETURNING VALUE(rv_pieces) TYPE i.
  PRIVATE SECTION.
    DATA mv_material TYPE zmm_unit-material.
ENDCLASS.

CLASS zcl_mm_units IMPLEMENTATION.
  METHOD constructor.
    mv_material = iv_material.
  ENDMETHOD.

  METHOD in_pieces.
    DATA lv_factor TYPE zmm_unit-factor.

    SELECT SINGLE factor FROM zmm_unit INTO lv_factor
      WHERE material = mv_material
        AND unit     = iv_unit.
    ASSERT lv_factor > 0.
    rv_pieces = iv_quantity * lv_factor.
  ENDMETHOD.
ENDCLASS.
