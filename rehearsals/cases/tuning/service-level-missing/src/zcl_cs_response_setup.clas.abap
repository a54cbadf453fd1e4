CLASS zcl_cs_response_setup DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_cs_response_setup IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA rows TYPE STANDARD TABLE OF zcs_response WITH EMPTY KEY.
    rows = VALUE #( ( contract = 'BASE' hours = 48 ) ( contract = 'GOLD' hours = 8 ) ).
    INSERT zcs_response FROM TABLE @rows.
  ENDMETHOD.
ENDCLASS.
