CLASS zcl_mm_po_release DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES ty_amount TYPE p LENGTH 13 DECIMALS 2.
    METHODS constructor
      IMPORTING iv_limit TYPE ty_amount
                io_log   TYPE REF TO zcl_mm_audit_log OPTIONAL.
    METHODS release_code
      IMPORTING iv_order       TYPE char10
                iv_net_value   TYPE ty_amount
      RETURNING VALUE(rv_code) TYPE char2.
  PRIVATE SECTION.
    DATA mv_limit TYPE ty_amount.
    DATA mo_log TYPE REF TO zcl_mm_audit_log.
ENDCLASS.

CLASS zcl_mm_po_release IMPLEMENTATION.
  METHOD constructor.
    mv_limit = iv_limit.
    mo_log = io_log.
  ENDMETHOD.

  METHOD release_code.
    IF iv_net_value <= mv_limit.
      rv_code = 'AU'.
      RETURN.
    ENDIF.
    mo_log->add( |Order { iv_order } exceeds the buyer's limit| ).
    rv_code = COND #( WHEN iv_net_value > mv_limit * 10 THEN 'CF' ELSE 'MG' ).
  ENDMETHOD.
ENDCLASS.
