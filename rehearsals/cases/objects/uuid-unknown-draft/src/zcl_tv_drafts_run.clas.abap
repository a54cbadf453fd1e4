CLASS zcl_tv_drafts_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_tv_drafts_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    TRY.
        out->write( zcl_tv_drafts=>status_of(
          uuid   = '42010AEF4E6B1EDE9A8C0D2F71B355C0'
          drafts = VALUE #( ( uuid = '42010AEF4E6B1EDE9A8C0D2F71B311AA' status = 'O' ) ) ) ).
      CATCH zcx_tv_unknown_draft.
        out->write( `Unknown` ).
    ENDTRY.
  ENDMETHOD.
ENDCLASS.
