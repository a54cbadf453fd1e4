CLASS zcl_sd_dispatch DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_delivery,
             number   TYPE char10,
             priority TYPE char1,
             weight   TYPE i,
           END OF ty_delivery.
*   Priorities: 1 urgent, 2 normal, 3 low, S collected by the customer
    CLASS-METHODS carrier
      IMPORTING is_delivery       TYPE ty_delivery
      RETURNING VALUE(rv_carrier) TYPE char10.
ENDCLASS.

CLASS zcl_sd_dispatch IMPLEMENTATION.
  METHOD carrier.
    IF is_delivery-priority = '1'.
      rv_carrier = 'EXPRESS'.
    ELSEIF is_delivery-priority = 'S'.
      rv_carrier = 'PICKUP'.
    ELSEIF is_delivery-weight > 30.
      rv_carrier = 'FREIGHT'.
    ELSE.
      rv_carrier = 'PARCEL'.
    ENDIF.
  ENDMETHOD.
ENDCLASS.
