CLASS zcl_mm_receipt_setup DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_mm_receipt_setup IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA lt_rows TYPE STANDARD TABLE OF zmm_receipt WITH EMPTY KEY.
    lt_rows = VALUE #( ( document = '5000000001' vendor = 'V100' days_late = 4 ) ).
    INSERT zmm_receipt FROM TABLE @lt_rows.
  ENDMETHOD.
ENDCLASS.
