CLASS zcl_ca_csv_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_ca_csv_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_ca_csv_row=>cells( is_row     = VALUE #( werks = '1000' lgort = '0001' )
                                       it_columns = VALUE #( ( `WERKS` ) ( `CHARG` ) ( `LGORT` ) ) ) ).
  ENDMETHOD.
ENDCLASS.
