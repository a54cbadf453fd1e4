CLASS zcl_fi_due_list DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_item,
             due    TYPE d,
             amount TYPE i,
           END OF ty_item,
           ty_items  TYPE STANDARD TABLE OF ty_item WITH EMPTY KEY,
           ty_by_due TYPE SORTED TABLE OF ty_item WITH NON-UNIQUE KEY due.
    CLASS-METHODS open_items IMPORTING items TYPE ty_items RETURNING VALUE(result) TYPE ty_by_due.
ENDCLASS.

CLASS zcl_fi_due_list IMPLEMENTATION.
  METHOD open_items.
    LOOP AT items INTO DATA(item) WHERE amount > 0.
      APPEND item TO result.
    ENDLOOP.
  ENDMETHOD.
ENDCLASS.
