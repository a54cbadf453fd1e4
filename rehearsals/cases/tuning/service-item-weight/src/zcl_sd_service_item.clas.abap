CLASS zcl_sd_service_item DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES zif_sd_item.
    METHODS constructor IMPORTING hours TYPE i.
  PRIVATE SECTION.
    DATA hours TYPE i.
ENDCLASS.

CLASS zcl_sd_service_item IMPLEMENTATION.
  METHOD constructor.
    me->hours = hours.
  ENDMETHOD.

  METHOD zif_sd_item~quantity.
    result = hours.
  ENDMETHOD.
ENDCLASS.
