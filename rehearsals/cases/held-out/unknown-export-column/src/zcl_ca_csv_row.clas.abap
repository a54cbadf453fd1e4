CLASS zcl_ca_csv_row DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_row,
             werks TYPE char4,
             lgort TYPE char4,
           END OF ty_row.
    "! Each column of the layout gets a cell, so that the cells stay under their headings.
    CLASS-METHODS cells
      IMPORTING is_row          TYPE ty_row
                it_columns      TYPE string_table
      RETURNING VALUE(rt_cells) TYPE string_table.
ENDCLASS.

CLASS zcl_ca_csv_row IMPLEMENTATION.
  METHOD cells.
    DATA: lv_column TYPE string,
          lv_cell   TYPE string.
    FIELD-SYMBOLS <lv_value> TYPE any.

    LOOP AT it_columns INTO lv_column.
      IF lv_column = 'MANDT'.
        CONTINUE.
      ENDIF.
      CLEAR lv_cell.
      UNASSIGN <lv_value>.
      ASSIGN COMPONENT lv_column OF STRUCTURE is_row TO <lv_value>.
      lv_cell = <lv_value>.
      APPEND lv_cell TO rt_cells.
    ENDLOOP.
  ENDMETHOD.
ENDCLASS.
