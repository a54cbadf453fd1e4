CLASS zcl_tm_quote DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_tm_quote IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(lo_freight) = NEW zcl_tm_freight( VALUE #( ( country = 'DE' per_kg = 2 ) ( country = 'NL' per_kg = 3 ) ) ).
    out->write( lo_freight->charge( iv_country = 'CL' iv_kg = 20 ) ).
  ENDMETHOD.
ENDCLASS.
