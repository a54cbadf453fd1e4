CLASS zcl_im_item_check DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_ex_demo_item_check.
ENDCLASS.

CLASS zcl_im_item_check IMPLEMENTATION.
  METHOD if_ex_demo_item_check~enrich.
    " A free item has no share: the percentage stays 0.
    CLEAR cs_item-percent.
    CHECK cs_item-gross <> 0.
    cs_item-percent = cs_item-discount * 100 / cs_item-gross.
  ENDMETHOD.
ENDCLASS.
