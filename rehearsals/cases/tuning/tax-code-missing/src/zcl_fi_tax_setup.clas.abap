CLASS zcl_fi_tax_setup DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_fi_tax_setup IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA lt_rates TYPE STANDARD TABLE OF zfi_tax_rate WITH EMPTY KEY.
    lt_rates = VALUE #( ( country = 'DE' tax_code = 'A1' percent = 19 ) ( country = 'AT' tax_code = 'A1' percent = 20 ) ).
    INSERT zfi_tax_rate FROM TABLE @lt_rates.
  ENDMETHOD.
ENDCLASS.
