CLASS lhc_order DEFINITION INHERITING FROM cl_abap_behavior_handler.
  PRIVATE SECTION.
    METHODS recalculate FOR MODIFY
      IMPORTING keys FOR ACTION salesorder~recalculate RESULT result.
ENDCLASS.

CLASS lhc_order IMPLEMENTATION.
  METHOD recalculate.
    READ ENTITIES OF zdl_r_order IN LOCAL MODE
      ENTITY salesorder ALL FIELDS WITH CORRESPONDING #( keys )
      RESULT DATA(lt_orders).

    LOOP AT lt_orders ASSIGNING FIELD-SYMBOL(<ls_order>).
      DATA(lv_net) = NEW zcl_dl_pricing( )->net_amount( iv_quantity   = <ls_order>-quantity
                                                        iv_unit_price = <ls_order>-unitprice ).
      <ls_order>-total = zcl_dl_exchange=>in_euros( iv_amount = lv_net iv_currency = <ls_order>-currency ).
    ENDLOOP.

    MODIFY ENTITIES OF zdl_r_order IN LOCAL MODE
      ENTITY salesorder UPDATE FIELDS ( total ) WITH CORRESPONDING #( lt_orders ).

    result = VALUE #( FOR ls_order IN lt_orders ( %tky = ls_order-%tky %param = ls_order ) ).
  ENDMETHOD.
ENDCLASS.
