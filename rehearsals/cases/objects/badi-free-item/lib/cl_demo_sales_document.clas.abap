CLASS cl_demo_sales_document DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS process
      IMPORTING io_badi TYPE REF TO if_ex_demo_item_check
      CHANGING  cs_item TYPE if_ex_demo_item_check=>ty_item.
ENDCLASS.

CLASS cl_demo_sales_document IMPLEMENTATION.
  METHOD process.
    io_badi->enrich( CHANGING cs_item = cs_item ).
    COMMIT WORK.
  ENDMETHOD.
ENDCLASS.
