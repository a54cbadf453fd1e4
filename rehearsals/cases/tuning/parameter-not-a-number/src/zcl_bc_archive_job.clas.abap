CLASS zcl_bc_archive_job DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_bc_archive_job IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_bc_archiving=>cutoff( '20260930' ) ).
  ENDMETHOD.
ENDCLASS.
