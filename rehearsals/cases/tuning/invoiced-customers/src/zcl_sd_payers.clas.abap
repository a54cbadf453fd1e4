CLASS zcl_sd_payers DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ts_invoice,
             vbeln TYPE c LENGTH 10,
             kunrg TYPE c LENGTH 10,
           END OF ts_invoice,
           tt_invoice TYPE STANDARD TABLE OF ts_invoice WITH DEFAULT KEY,
           BEGIN OF ts_payer,
             kunrg TYPE c LENGTH 10,
           END OF ts_payer,
           tt_payer TYPE SORTED TABLE OF ts_payer WITH UNIQUE KEY kunrg.
    "! The payers whose master data must be read for these invoices.
    CLASS-METHODS of_invoices
      IMPORTING it_invoices      TYPE tt_invoice
      RETURNING VALUE(rt_payers) TYPE tt_payer.
ENDCLASS.

CLASS zcl_sd_payers IMPLEMENTATION.
  METHOD of_invoices.
    DATA: lt_payers  TYPE STANDARD TABLE OF ts_payer WITH DEFAULT KEY,
          ls_payer   TYPE ts_payer,
          ls_invoice TYPE ts_invoice.

    LOOP AT it_invoices INTO ls_invoice.
      ls_payer-kunrg = ls_invoice-kunrg.
      APPEND ls_payer TO lt_payers.
    ENDLOOP.
    DELETE ADJACENT DUPLICATES FROM lt_payers COMPARING kunrg.
    INSERT LINES OF lt_payers INTO TABLE rt_payers.
  ENDMETHOD.
ENDCLASS.
