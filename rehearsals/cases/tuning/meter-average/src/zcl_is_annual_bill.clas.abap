CLASS zcl_is_annual_bill DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_is_annual_bill IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_is_meter=>monthly_kwh( VALUE #( ( month = '01' watt_hours = 910000000 )
                                                    ( month = '02' watt_hours = 870000000 )
                                                    ( month = '03' watt_hours = 905000000 ) ) ) ).
  ENDMETHOD.
ENDCLASS.
