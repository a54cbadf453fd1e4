CLASS zcl_wf_steps_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_wf_steps_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_wf_steps=>final_role( VALUE #( ( `BUY` ) ( `CTL` ) ( `CFO` ) ) ) ).
  ENDMETHOD.
ENDCLASS.
