CLASS zcl_till DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
    CLASS-METHODS can_split
      IMPORTING iv_guests     TYPE i
      RETURNING VALUE(rv_can) TYPE abap_bool.
ENDCLASS.

CLASS zcl_till IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( NEW zcl_bill( )->per_guest( iv_total = 90 iv_guests = 0 ) ).
  ENDMETHOD.

  METHOD can_split.
    DATA lo_bill TYPE REF TO zcl_bill.
    DATA(lv_class) = `ZCL_BILL`.
    CREATE OBJECT lo_bill TYPE (lv_class).
    TRY.
        lo_bill->per_guest( iv_total = 90 iv_guests = iv_guests ).
        rv_can = abap_true.
      CATCH cx_sy_no_handler.
        rv_can = abap_false.
    ENDTRY.
  ENDMETHOD.
ENDCLASS.
