CLASS zcl_fi_payment_file DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_item,
             vendor  TYPE char10,
             cents   TYPE i,
             blocked TYPE abap_bool,
           END OF ty_item,
           ty_items TYPE STANDARD TABLE OF ty_item WITH EMPTY KEY.
    CLASS-METHODS render
      IMPORTING it_items        TYPE ty_items
      RETURNING VALUE(rt_lines) TYPE string_table.
ENDCLASS.

CLASS zcl_fi_payment_file IMPLEMENTATION.
  METHOD render.
    " The bank suspends the channel when it gets a file without payments.
    ASSERT it_items IS NOT INITIAL.
    APPEND |HDR{ lines( it_items ) }| TO rt_lines.
    LOOP AT it_items INTO DATA(ls_item).
      APPEND |PAY{ ls_item-vendor }:{ ls_item-cents }| TO rt_lines.
    ENDLOOP.
  ENDMETHOD.
ENDCLASS.
