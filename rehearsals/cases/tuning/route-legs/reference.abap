CLASS zcl_tm_route DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_stop,
             place TYPE c LENGTH 10,
             km    TYPE i,
           END OF ty_stop,
           ty_stops TYPE STANDARD TABLE OF ty_stop WITH EMPTY KEY.
    METHODS constructor IMPORTING stops TYPE ty_stops.
    "! In kilometres. The last stop of a return trip has a lower reading than the one before.
    METHODS longest_leg RETURNING VALUE(result) TYPE i.
  PRIVATE SECTION.
    DATA stops TYPE ty_stops.
ENDCLASS.

CLASS zcl_tm_route IMPLEMENTATION.
  METHOD constructor.
    me->stops = stops.
  ENDMETHOD.

  METHOD longest_leg.
    DO lines( stops ) - 1 TIMES.
      DATA(from) = stops[ sy-index ]-km.
      DATA(to) = stops[ sy-index + 1 ]-km.
      result = nmax( val1 = result val2 = abs( to - from ) ).
    ENDDO.
  ENDMETHOD.
ENDCLASS.
