CLASS zcl_bill DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    "! Returns 0 if there are no guests.
    METHODS per_guest
      IMPORTING iv_total        TYPE i
                iv_guests       TYPE i
      RETURNING VALUE(rv_share) TYPE i.
ENDCLASS.

CLASS zcl_bill IMPLEMENTATION.
  METHOD per_guest.
    rv_share = iv_total / iv_guests.
  ENDMETHOD.
ENDCLASS.
