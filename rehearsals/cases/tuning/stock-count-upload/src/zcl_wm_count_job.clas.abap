CLASS zcl_wm_count_job DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_wm_count_job IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    TRY.
        out->write( NEW zcl_wm_count_upload( ',' )->parse( VALUE #( ( `A-01,12` ) ( `A-02,damaged` ) ) ) ).
      CATCH zcx_wm_bad_line.
        out->write( `The file was rejected` ).
    ENDTRY.
  ENDMETHOD.
ENDCLASS.
