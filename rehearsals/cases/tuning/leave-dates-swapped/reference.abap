CLASS zcl_hr_leave DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_request,
             begda TYPE d,
             endda TYPE d,
           END OF ty_request.
    METHODS constructor IMPORTING iv_entitlement TYPE i.
    METHODS remaining_after
      IMPORTING is_request     TYPE ty_request
      RETURNING VALUE(rv_days) TYPE i.
  PRIVATE SECTION.
    DATA mv_entitlement TYPE i.
ENDCLASS.

CLASS zcl_hr_leave IMPLEMENTATION.
  METHOD constructor.
    mv_entitlement = iv_entitlement.
  ENDMETHOD.

  METHOD remaining_after.
    rv_days = mv_entitlement - zcl_ca_period=>days( iv_begin = is_request-begda iv_end = is_request-endda ).
  ENDMETHOD.
ENDCLASS.
