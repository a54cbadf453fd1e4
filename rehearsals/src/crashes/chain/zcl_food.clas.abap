CLASS zcl_food DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS per_guest
      IMPORTING iv_guests       TYPE i
      RETURNING VALUE(rv_share) TYPE i.
ENDCLASS.

CLASS zcl_food IMPLEMENTATION.
  METHOD per_guest.
    rv_share = 90 / iv_guests + zcl_wine=>per_guest( iv_guests ).
  ENDMETHOD.
ENDCLASS.
