CLASS zcl_edi_segment_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_edi_segment_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    TRY.
        out->write( zcl_edi_segment=>quantity( `QTY+12PC` ) ).
      CATCH zcx_edi_malformed.
        out->write( `Malformed` ).
    ENDTRY.
  ENDMETHOD.
ENDCLASS.
