CLASS zcl_sd_document_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_sd_document_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(item) = VALUE if_ex_demo_item_check=>ty_item( gross = 0 discount = 5 ).
    cl_demo_sales_document=>process( EXPORTING io_badi = NEW zcl_im_item_check( ) CHANGING cs_item = item ).
  ENDMETHOD.
ENDCLASS.
