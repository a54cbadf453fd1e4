"! Prices an order line.
CLASS zcl_dl_pricing DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES ty_amount TYPE p LENGTH 8 DECIMALS 2.

    "! The discount of the highest tier that the quantity reaches, in percent.
    "! Below the first tier there is no discount.
    METHODS discount_percent
      IMPORTING iv_quantity       TYPE i
      RETURNING VALUE(rv_percent) TYPE i.

    "! Quantity times unit price, less the discount.
    METHODS net_amount
      IMPORTING iv_quantity      TYPE i
                iv_unit_price    TYPE ty_amount
      RETURNING VALUE(rv_amount) TYPE ty_amount.

  PRIVATE SECTION.
    TYPES: BEGIN OF ty_tier,
             min_quantity TYPE i,
             percent      TYPE i,
           END OF ty_tier,
           ty_tiers TYPE STANDARD TABLE OF ty_tier WITH EMPTY KEY.

    METHODS tiers
      RETURNING VALUE(rt_tiers) TYPE ty_tiers.
ENDCLASS.

CLASS zcl_dl_pricing IMPLEMENTATION.
  METHOD net_amount.
    DATA(lv_percent) = discount_percent( iv_quantity ).
    rv_amount = iv_quantity * iv_unit_price * ( 100 - lv_percent ) / 100.
  ENDMETHOD.

  METHOD discount_percent.
    DATA(lt_tiers) = tiers( ).
    SORT lt_tiers BY min_quantity DESCENDING.

    LOOP AT lt_tiers ASSIGNING FIELD-SYMBOL(<ls_tier>) WHERE min_quantity <= iv_quantity.
      EXIT.
    ENDLOOP.

    rv_percent = <ls_tier>-percent.
  ENDMETHOD.

  METHOD tiers.
    rt_tiers = VALUE #( ( min_quantity = 10  percent = 3 )
                        ( min_quantity = 50  percent = 5 )
                        ( min_quantity = 200 percent = 12 ) ).
  ENDMETHOD.
ENDCLASS.
