CLASS zcl_pp_demand DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_need,
             material TYPE char10,
             quantity TYPE i,
           END OF ty_need,
           ty_needs  TYPE STANDARD TABLE OF ty_need WITH EMPTY KEY,
           ty_demand TYPE HASHED TABLE OF ty_need WITH UNIQUE KEY material.
    METHODS constructor IMPORTING lot_size TYPE i.
    METHODS per_material
      IMPORTING components    TYPE ty_needs
      RETURNING VALUE(result) TYPE ty_demand.
  PRIVATE SECTION.
    DATA lot_size TYPE i.
ENDCLASS.

CLASS zcl_pp_demand IMPLEMENTATION.
  METHOD constructor.
    me->lot_size = lot_size.
  ENDMETHOD.

  METHOD per_material.
    DATA(scaled) = components.
    LOOP AT scaled ASSIGNING FIELD-SYMBOL(<need>).
      <need>-quantity *= lot_size.
    ENDLOOP.
    result = scaled.
  ENDMETHOD.
ENDCLASS.
