CLASS zcl_mm_requisition DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_mm_requisition IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(board) = NEW zcl_mm_release_level( code = 'L3' limit = 50000 ).
    DATA(team) = NEW zcl_mm_release_level( code = 'L1' limit = 1000 superior = board ).
    out->write( team->responsible_for( 80000 ) ).
  ENDMETHOD.
ENDCLASS.
