CLASS zcl_le_goods_issue DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_le_goods_issue IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( NEW zcl_le_labels( '2200' )->spool_name( ) ).
  ENDMETHOD.
ENDCLASS.
