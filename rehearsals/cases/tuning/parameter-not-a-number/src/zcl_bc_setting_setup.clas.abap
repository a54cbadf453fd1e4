CLASS zcl_bc_setting_setup DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_bc_setting_setup IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(ls_row) = VALUE zbc_setting( name = 'RETENTION_DAYS' setting = '10 years' ).
    INSERT zbc_setting FROM @ls_row.
  ENDMETHOD.
ENDCLASS.
