CLASS zcl_mm_receipt_setup DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_mm_receipt_setup IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA rows TYPE STANDARD TABLE OF zmm_receipt WITH EMPTY KEY.
    rows = VALUE #( ( mblnr = '1' matnr = 'M1' budat = '20260110' ) ( mblnr = '2' matnr = 'M1' budat = '20260220' ) ).
    INSERT zmm_receipt FROM TABLE @rows.
  ENDMETHOD.
ENDCLASS.
