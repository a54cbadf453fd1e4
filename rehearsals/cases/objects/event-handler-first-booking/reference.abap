CLASS zcl_co_totals DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS constructor IMPORTING journal TYPE REF TO zcl_co_journal.
    METHODS total IMPORTING center TYPE char10 RETURNING VALUE(result) TYPE i.
  PRIVATE SECTION.
    TYPES: BEGIN OF ty_total,
             center TYPE char10,
             amount TYPE i,
           END OF ty_total.
    DATA totals TYPE HASHED TABLE OF ty_total WITH UNIQUE KEY center.
    METHODS on_booked FOR EVENT booked OF zcl_co_journal IMPORTING center amount.
ENDCLASS.

CLASS zcl_co_totals IMPLEMENTATION.
  METHOD constructor.
    SET HANDLER on_booked FOR journal.
  ENDMETHOD.

  METHOD on_booked.
    READ TABLE totals ASSIGNING FIELD-SYMBOL(<total>) WITH TABLE KEY center = center.
    IF sy-subrc <> 0.
      INSERT VALUE #( center = center ) INTO TABLE totals ASSIGNING <total>.
    ENDIF.
    <total>-amount = <total>-amount + amount.
  ENDMETHOD.

  METHOD total.
    result = VALUE #( totals[ center = center ]-amount OPTIONAL ).
  ENDMETHOD.
ENDCLASS.
