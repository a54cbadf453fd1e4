CLASS zcl_mm_receipts DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    "! Initial for a material that was never received.
    METHODS last_date
      IMPORTING matnr         TYPE zmm_receipt-matnr
      RETURNING VALUE(result) TYPE d.
ENDCLASS.

CLASS zcl_mm_receipts IMPLEMENTATION.
  METHOD last_date.
    SELECT budat FROM zmm_receipt WHERE matnr = @matnr ORDER BY budat DESCENDING INTO TABLE @DATA(receipts).
    result = receipts[ 1 ]-budat.
  ENDMETHOD.
ENDCLASS.
