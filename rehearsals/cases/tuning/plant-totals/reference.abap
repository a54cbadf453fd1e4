CLASS zcl_mm_plant_totals DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_stock,
             plant    TYPE char4,
             quantity TYPE i,
           END OF ty_stock,
           ty_stocks TYPE STANDARD TABLE OF ty_stock WITH DEFAULT KEY.
    CLASS-METHODS post
      IMPORTING it_movements TYPE ty_stocks
      CHANGING  ct_totals    TYPE ty_stocks.
ENDCLASS.

CLASS zcl_mm_plant_totals IMPLEMENTATION.
  METHOD post.
    FIELD-SYMBOLS: <ls_movement> TYPE ty_stock,
                   <ls_total>    TYPE ty_stock.

    LOOP AT it_movements ASSIGNING <ls_movement>.
      READ TABLE ct_totals ASSIGNING <ls_total> WITH KEY plant = <ls_movement>-plant.
      IF sy-subrc = 0.
        <ls_total>-quantity = <ls_total>-quantity + <ls_movement>-quantity.
      ELSE.
        APPEND <ls_movement> TO ct_totals.
      ENDIF.
    ENDLOOP.
  ENDMETHOD.
ENDCLASS.
