CLASS zcl_mm_scrap_share DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    "! Scrap as a percentage of what was produced.
    CLASS-METHODS of_order
      IMPORTING scrap         TYPE i
                produced      TYPE i
      RETURNING VALUE(result) TYPE i.
ENDCLASS.

CLASS zcl_mm_scrap_share IMPLEMENTATION.
  METHOD of_order.
    CHECK produced > 0.
    result = cl_demo_ratio=>percent( part = scrap whole = produced ).
  ENDMETHOD.
ENDCLASS.
