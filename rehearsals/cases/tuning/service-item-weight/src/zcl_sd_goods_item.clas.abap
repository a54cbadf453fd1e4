CLASS zcl_sd_goods_item DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES zif_sd_item.
    DATA grams TYPE i READ-ONLY.
    METHODS constructor IMPORTING pieces TYPE i grams TYPE i.
  PRIVATE SECTION.
    DATA pieces TYPE i.
ENDCLASS.

CLASS zcl_sd_goods_item IMPLEMENTATION.
  METHOD constructor.
    me->pieces = pieces.
    me->grams = grams.
  ENDMETHOD.

  METHOD zif_sd_item~quantity.
    result = pieces.
  ENDMETHOD.
ENDCLASS.
