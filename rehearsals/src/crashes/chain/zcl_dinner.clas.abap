CLASS zcl_dinner DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_dinner IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_food=>per_guest( 0 ) ).
  ENDMETHOD.
ENDCLASS.
