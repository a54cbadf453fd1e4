CLASS zcl_pp_load_setup DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_pp_load_setup IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA rows TYPE STANDARD TABLE OF zpp_machine WITH EMPTY KEY.
    rows = VALUE #( ( machine = 'A' line = 'L1' capacity = 40 planned = 30 )
                    ( machine = 'B' line = 'L1' capacity = 0  planned = 8 )
                    ( machine = 'C' line = 'L1' capacity = 10 planned = 9 ) ).
    INSERT zpp_machine FROM TABLE @rows.
  ENDMETHOD.
ENDCLASS.
