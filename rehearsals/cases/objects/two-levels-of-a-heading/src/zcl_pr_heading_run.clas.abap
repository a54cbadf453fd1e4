CLASS zcl_pr_heading_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_pr_heading_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( NEW zcl_pr_tab_heading( )->text( `Stock` ) ).
  ENDMETHOD.
ENDCLASS.
