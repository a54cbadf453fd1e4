CLASS zcl_fi_accounts DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS stock_account
      IMPORTING valuation_class TYPE zfi_acct_det-val_class
      RETURNING VALUE(result)   TYPE zfi_acct_det-account.
ENDCLASS.

CLASS zcl_fi_accounts IMPLEMENTATION.
  METHOD stock_account.
    SELECT SINGLE account FROM zfi_acct_det WHERE val_class = @valuation_class INTO @result.
    IF sy-subrc <> 0.
      RAISE EXCEPTION NEW zcx_fi_customizing( ).
    ENDIF.
  ENDMETHOD.
ENDCLASS.
