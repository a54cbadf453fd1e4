CLASS zcl_ev_seats DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS add IMPORTING seat TYPE i price TYPE i.
    METHODS price_of IMPORTING seat TYPE i RETURNING VALUE(result) TYPE i RAISING zcx_ev_unknown_seat.
    METHODS release IMPORTING seat TYPE i RETURNING VALUE(refund) TYPE i RAISING zcx_ev_unknown_seat.
  PRIVATE SECTION.
    TYPES: BEGIN OF ty_seat,
             seat  TYPE i,
             price TYPE i,
           END OF ty_seat.
    DATA seats TYPE SORTED TABLE OF ty_seat WITH UNIQUE KEY seat.
ENDCLASS.

CLASS zcl_ev_seats IMPLEMENTATION.
  METHOD add.
    INSERT VALUE #( seat = seat price = price ) INTO TABLE seats.
  ENDMETHOD.

  METHOD price_of.
    READ TABLE seats REFERENCE INTO DATA(found) WITH TABLE KEY seat = seat.
    IF sy-subrc <> 0.
      RAISE EXCEPTION TYPE zcx_ev_unknown_seat.
    ENDIF.
    result = found->price.
  ENDMETHOD.

  METHOD release.
    READ TABLE seats REFERENCE INTO DATA(found) WITH TABLE KEY seat = seat.
    refund = found->price.
    DELETE TABLE seats WITH TABLE KEY seat = seat.
  ENDMETHOD.
ENDCLASS.
