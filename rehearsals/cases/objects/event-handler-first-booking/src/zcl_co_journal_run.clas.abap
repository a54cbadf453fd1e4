CLASS zcl_co_journal_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_co_journal_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(journal) = NEW zcl_co_journal( ).
    DATA(totals) = NEW zcl_co_totals( journal ).
    journal->book( center = '4100' amount = 70 ).
    out->write( totals->total( '4100' ) ).
  ENDMETHOD.
ENDCLASS.
