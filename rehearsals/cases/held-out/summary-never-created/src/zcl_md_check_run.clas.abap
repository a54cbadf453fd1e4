CLASS zcl_md_check_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_md_check_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( NEW zcl_md_check( )->check_one( `` ) ).
  ENDMETHOD.
ENDCLASS.
