CLASS zcl_co_journal DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    EVENTS booked EXPORTING VALUE(center) TYPE char10 VALUE(amount) TYPE i.
    METHODS book IMPORTING center TYPE char10 amount TYPE i.
ENDCLASS.

CLASS zcl_co_journal IMPLEMENTATION.
  METHOD book.
    RAISE EVENT booked EXPORTING center = center amount = amount.
  ENDMETHOD.
ENDCLASS.
