CLASS zcl_cs_ticket_entry DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_cs_ticket_entry IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( NEW zcl_cs_service_level( )->hours_left( contract = 'PLAT' hours_open = 3 ) ).
  ENDMETHOD.
ENDCLASS.
