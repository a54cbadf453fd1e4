CLASS zcl_fi_accounts_setup DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_fi_accounts_setup IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(row) = VALUE zfi_acct_det( val_class = '3000' account = '300000' ).
    INSERT zfi_acct_det FROM @row.
  ENDMETHOD.
ENDCLASS.
