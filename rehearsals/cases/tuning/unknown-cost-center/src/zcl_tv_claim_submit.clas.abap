CLASS zcl_tv_claim_submit DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_tv_claim_submit IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_tv_claim_check=>check( iv_claimant = 'REP_NORTH' iv_cost_center = '9020' ) ).
  ENDMETHOD.
ENDCLASS.
