CLASS zcl_tm_lanes DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_lane,
             origin      TYPE char4,
             destination TYPE char4,
             price       TYPE i,
           END OF ty_lane,
           ty_lanes TYPE HASHED TABLE OF ty_lane WITH UNIQUE KEY origin destination.
    METHODS constructor IMPORTING lanes TYPE ty_lanes.
    METHODS price IMPORTING origin TYPE char4 destination TYPE char4 RETURNING VALUE(result) TYPE i.
  PRIVATE SECTION.
    DATA lanes TYPE ty_lanes.
ENDCLASS.

CLASS zcl_tm_lanes IMPLEMENTATION.
  METHOD constructor.
    me->lanes = lanes.
  ENDMETHOD.

  METHOD price.
    IF origin = destination.
      RETURN.
    ENDIF.
    result = lanes[ origin = destination destination = origin ]-price.
  ENDMETHOD.
ENDCLASS.
