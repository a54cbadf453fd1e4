"! Gives the app's tables the rows that it starts with. ZDL_RATE lacks currency XYZ on purpose.
CLASS zcl_dl_setup DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_dl_setup IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA lt_customers TYPE STANDARD TABLE OF zdl_customer WITH EMPTY KEY.
    DATA lt_rates TYPE STANDARD TABLE OF zdl_rate WITH EMPTY KEY.
    DATA lt_orders TYPE STANDARD TABLE OF zdl_order WITH EMPTY KEY.

    lt_customers = VALUE #( ( customer_id = 'C100' name = 'Harbour Bakery' city = 'Hamburg' )
                            ( customer_id = 'C200' name = 'Corner Cafe' city = 'Lisbon' )
                            ( customer_id = 'C300' name = 'Island Hotel' city = 'Valletta' ) ).
    lt_rates = VALUE #( ( currency = 'EUR' rate = '1' )
                        ( currency = 'USD' rate = '0.9' )
                        ( currency = 'GBP' rate = '1.15' ) ).
    lt_orders = VALUE #(
      ( order_id = '1001' customer_id = 'C100' product = 'Bread baskets'
        quantity = 50 unit_price = '12.00' currency = 'EUR' )
      ( order_id = '1002' customer_id = 'C200' product = 'Milk jugs'
        quantity = 5 unit_price = '8.50' currency = 'EUR' )
      ( order_id = '1003' customer_id = 'C300' product = 'Serving trays'
        quantity = 20 unit_price = '15.00' currency = 'XYZ' ) ).

    DELETE FROM zdl_customer.
    DELETE FROM zdl_rate.
    DELETE FROM zdl_order.
    INSERT zdl_customer FROM TABLE @lt_customers.
    INSERT zdl_rate FROM TABLE @lt_rates.
    INSERT zdl_order FROM TABLE @lt_orders.
    out->write( `The tables hold their first rows again.` ).
  ENDMETHOD.
ENDCLASS.
