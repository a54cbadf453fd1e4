CLASS zcl_pp_reservation DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_pp_reservation IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( NEW zcl_pp_demand( 50 )->per_material( VALUE #( ( material = 'SCREW-M4' quantity = 4 )
                                                                ( material = 'LID' quantity = 1 )
                                                                ( material = 'SCREW-M4' quantity = 4 ) ) ) ).
  ENDMETHOD.
ENDCLASS.
