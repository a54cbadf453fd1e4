CLASS zcl_sd_order_entry DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS create
      IMPORTING iv_value          TYPE i
      RETURNING VALUE(rv_blocked) TYPE abap_bool.
    METHODS change
      IMPORTING iv_old_value      TYPE i
                iv_new_value      TYPE i
      RETURNING VALUE(rv_blocked) TYPE abap_bool.
  PRIVATE SECTION.
    DATA mo_credit TYPE REF TO zcl_sd_credit_check.
ENDCLASS.

CLASS zcl_sd_order_entry IMPLEMENTATION.
  METHOD create.
    IF mo_credit IS NOT BOUND.
      CREATE OBJECT mo_credit.
    ENDIF.
    rv_blocked = mo_credit->exceeds( iv_value ).
  ENDMETHOD.

  METHOD change.
    IF iv_new_value > iv_old_value.
      rv_blocked = create( iv_new_value ).
    ENDIF.
  ENDMETHOD.
ENDCLASS.
