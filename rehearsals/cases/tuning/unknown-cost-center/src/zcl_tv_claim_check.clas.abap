CLASS zcl_tv_claim_check DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS check
      IMPORTING iv_claimant     TYPE syuname
                iv_cost_center  TYPE char10
      RETURNING VALUE(rv_error) TYPE string.
ENDCLASS.

CLASS zcl_tv_claim_check IMPLEMENTATION.
  METHOD check.
    DATA lv_manager TYPE syuname.

    CALL METHOD zcl_co_master_data=>manager_of
      EXPORTING
        iv_cost_center = iv_cost_center
      IMPORTING
        ev_manager     = lv_manager.
    IF sy-subrc <> 0.
      rv_error = 'Unknown cost center'.
    ELSEIF lv_manager = iv_claimant.
      rv_error = 'You cannot approve your own claim'.
    ENDIF.
  ENDMETHOD.
ENDCLASS.
