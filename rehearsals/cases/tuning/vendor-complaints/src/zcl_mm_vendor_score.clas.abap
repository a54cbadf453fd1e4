CLASS zcl_mm_vendor_score DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES ty_percent TYPE p LENGTH 5 DECIMALS 1.
    METHODS constructor IMPORTING iv_grace_days TYPE i DEFAULT 2.
    METHODS complaint_rate
      IMPORTING iv_vendor         TYPE zmm_receipt-vendor
                iv_complaints     TYPE i
      RETURNING VALUE(rv_percent) TYPE ty_percent.
  PRIVATE SECTION.
    DATA mv_grace_days TYPE i.
ENDCLASS.

CLASS zcl_mm_vendor_score IMPLEMENTATION.
  METHOD constructor.
    mv_grace_days = iv_grace_days.
  ENDMETHOD.

  METHOD complaint_rate.
    SELECT document, days_late FROM zmm_receipt WHERE vendor = @iv_vendor INTO TABLE @DATA(lt_receipts).
    DATA(lv_late) = 0.
    LOOP AT lt_receipts TRANSPORTING NO FIELDS WHERE days_late > mv_grace_days.
      lv_late += 1.
    ENDLOOP.
    rv_percent = ( lv_late + iv_complaints ) * 100 / lines( lt_receipts ).
  ENDMETHOD.
ENDCLASS.
