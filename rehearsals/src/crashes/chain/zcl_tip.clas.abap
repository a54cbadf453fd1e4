CLASS zcl_tip DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS per_guest
      IMPORTING iv_guests       TYPE i
      RETURNING VALUE(rv_share) TYPE i.
ENDCLASS.

CLASS zcl_tip IMPLEMENTATION.
  METHOD per_guest.
    rv_share = 12 / iv_guests.
  ENDMETHOD.
ENDCLASS.
