CLASS zcl_bc_version_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_bc_version_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( NEW zcl_bc_version( `12` )->major ).
  ENDMETHOD.
ENDCLASS.
