CLASS zcl_bc_settings_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_bc_settings_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_bc_settings_file=>settings( VALUE #( ( `# 1` ) ( `a=1` ) ( `  ` ) ( `b=2` ) ) ) ).
  ENDMETHOD.
ENDCLASS.
