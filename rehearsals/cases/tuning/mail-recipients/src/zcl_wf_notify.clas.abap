CLASS zcl_wf_notify DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_wf_notify IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_wf_recipients=>for_request( requester = 'BUYER1'
                                                approvers = VALUE #( ( 'HEAD_FIN' ) ( 'HEAD_OPS' ) )
                                                watchers  = VALUE #( ( 'AUDIT' ) ( 'HEAD_OPS' ) ) ) ).
  ENDMETHOD.
ENDCLASS.
