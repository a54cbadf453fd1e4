CLASS zcl_sd_billing_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_sd_billing_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(lt_payers) = zcl_sd_payers=>of_invoices( VALUE #(
      ( vbeln = '90000001' kunrg = 'C200' )
      ( vbeln = '90000002' kunrg = 'C100' )
      ( vbeln = '90000003' kunrg = 'C200' ) ) ).
    out->write( lines( lt_payers ) ).
  ENDMETHOD.
ENDCLASS.
