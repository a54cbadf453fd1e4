CLASS zcl_le_shipping_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_le_shipping_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    TRY.
        out->write( NEW zcl_le_shipping( NEW zcl_le_directory( ) )->transit_days( 'IS' ) ).
      CATCH zcx_le_no_route.
        out->write( `No route` ).
    ENDTRY.
  ENDMETHOD.
ENDCLASS.
