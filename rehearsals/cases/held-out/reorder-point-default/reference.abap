CLASS zcl_mm_reorder DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_point,
             matnr    TYPE char10,
             quantity TYPE i,
           END OF ty_point,
           ty_points TYPE SORTED TABLE OF ty_point WITH UNIQUE KEY matnr.
    CONSTANTS gc_default_quantity TYPE i VALUE 25.
    CLASS-METHODS is_due
      IMPORTING it_points     TYPE ty_points
                iv_matnr      TYPE char10
                iv_stock      TYPE i
      RETURNING VALUE(rv_due) TYPE abap_bool.
ENDCLASS.

CLASS zcl_mm_reorder IMPLEMENTATION.
  METHOD is_due.
    DATA lv_point TYPE i.
    FIELD-SYMBOLS <ls_point> TYPE ty_point.

    READ TABLE it_points ASSIGNING <ls_point> WITH TABLE KEY matnr = iv_matnr.
    IF sy-subrc = 0.
      lv_point = <ls_point>-quantity.
    ELSE.
      lv_point = gc_default_quantity.
    ENDIF.
    IF iv_stock < lv_point.
      rv_due = abap_true.
    ENDIF.
  ENDMETHOD.
ENDCLASS.
