CLASS zcl_le_delivery_note DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_le_delivery_note IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA lt_items TYPE zcl_le_expiry=>tt_item.
    lt_items = VALUE #( ( posnr = 10 charg = 'B17' ) ( posnr = 20 ) ( posnr = 30 charg = 'B18' ) ).
    NEW zcl_le_expiry( VALUE #( ( charg = 'B17' vfdat = '20270301' ) ( charg = 'B18' vfdat = '20270415' ) )
      )->add_dates( CHANGING ct_items = lt_items ).
    out->write( lt_items[ 3 ]-vfdat ).
  ENDMETHOD.
ENDCLASS.
