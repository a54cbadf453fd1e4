CLASS zcl_le_tour DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    "! Initial for a tour with no stops.
    CLASS-METHODS first_stop IMPORTING stops TYPE string_table RETURNING VALUE(result) TYPE string.
ENDCLASS.

CLASS zcl_le_tour IMPLEMENTATION.
  METHOD first_stop.
    result = VALUE #( stops[ 1 ] OPTIONAL ).
  ENDMETHOD.
ENDCLASS.
