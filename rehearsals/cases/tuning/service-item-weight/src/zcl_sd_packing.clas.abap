CLASS zcl_sd_packing DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS grams_to_ship
      IMPORTING item          TYPE REF TO zif_sd_item
      RETURNING VALUE(result) TYPE i.
ENDCLASS.

CLASS zcl_sd_packing IMPLEMENTATION.
  METHOD grams_to_ship.
    DATA goods TYPE REF TO zcl_sd_goods_item.

    goods ?= item.
    result = goods->grams * item->quantity( ).
  ENDMETHOD.
ENDCLASS.
