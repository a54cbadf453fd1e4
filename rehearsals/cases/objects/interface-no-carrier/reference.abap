CLASS zcl_le_shipping DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS constructor IMPORTING directory TYPE REF TO zif_le_directory.
    METHODS transit_days
      IMPORTING country       TYPE land1
      RETURNING VALUE(result) TYPE i
      RAISING   zcx_le_no_route.
  PRIVATE SECTION.
    DATA directory TYPE REF TO zif_le_directory.
ENDCLASS.

CLASS zcl_le_shipping IMPLEMENTATION.
  METHOD constructor.
    me->directory = directory.
  ENDMETHOD.

  METHOD transit_days.
    IF country IS INITIAL.
      RAISE EXCEPTION TYPE zcx_le_no_route.
    ENDIF.
    DATA(carrier) = directory->carrier_for( country ).
    IF carrier IS NOT BOUND.
      RAISE EXCEPTION TYPE zcx_le_no_route.
    ENDIF.
    result = carrier->days( ) + 1.
  ENDMETHOD.
ENDCLASS.
