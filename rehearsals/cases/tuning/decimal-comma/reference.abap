CLASS zcl_mm_price_import DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_price,
             material TYPE char10,
             price    TYPE p LENGTH 9 DECIMALS 2,
           END OF ty_price.
    "! Suppliers write prices with a decimal point or a decimal comma, and without grouping.
    CLASS-METHODS read_line
      IMPORTING iv_line         TYPE string
      RETURNING VALUE(rs_price) TYPE ty_price.
ENDCLASS.

CLASS zcl_mm_price_import IMPLEMENTATION.
  METHOD read_line.
    DATA lv_price TYPE string.

    SPLIT iv_line AT '|' INTO rs_price-material lv_price.
    CONDENSE lv_price NO-GAPS.
    TRANSLATE lv_price USING ',.'.
    MOVE lv_price TO rs_price-price.
  ENDMETHOD.
ENDCLASS.
