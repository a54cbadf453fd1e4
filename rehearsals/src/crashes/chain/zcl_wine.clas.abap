CLASS zcl_wine DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS per_guest
      IMPORTING iv_guests       TYPE i
      RETURNING VALUE(rv_share) TYPE i.
ENDCLASS.

CLASS zcl_wine IMPLEMENTATION.
  METHOD per_guest.
    rv_share = 30 / iv_guests + zcl_tip=>per_guest( iv_guests ).
  ENDMETHOD.
ENDCLASS.
