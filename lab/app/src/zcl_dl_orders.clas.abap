"! The actions of the Orders page.
CLASS zcl_dl_orders DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    "! Prices an order anew and stores its total in euros.
    CLASS-METHODS recalculate
      IMPORTING iv_order_id       TYPE zdl_order-order_id
      RETURNING VALUE(rv_message) TYPE string.
ENDCLASS.

CLASS zcl_dl_orders IMPLEMENTATION.
  METHOD recalculate.
    DATA ls_order TYPE zdl_order.

    SELECT SINGLE * FROM zdl_order WHERE order_id = @iv_order_id INTO @ls_order.
    IF sy-subrc <> 0.
      rv_message = |There is no order { iv_order_id }.|.
      RETURN.
    ENDIF.

    DATA(lv_net) = NEW zcl_dl_pricing( )->net_amount( iv_quantity   = ls_order-quantity
                                                      iv_unit_price = ls_order-unit_price ).
    ls_order-total = zcl_dl_exchange=>in_euros( iv_amount = lv_net iv_currency = ls_order-currency ).
    UPDATE zdl_order FROM @ls_order.

    rv_message = |Order { iv_order_id } comes to { ls_order-total } EUR.|.
  ENDMETHOD.
ENDCLASS.
