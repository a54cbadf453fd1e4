CLASS zcl_bc_settings_file DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    "! Comments and empty lines are no settings.
    CLASS-METHODS settings IMPORTING it_lines TYPE string_table RETURNING VALUE(rt_settings) TYPE string_table.
ENDCLASS.

CLASS zcl_bc_settings_file IMPLEMENTATION.
  METHOD settings.
    DATA lv_line TYPE string.

    LOOP AT it_lines INTO lv_line.
      CONDENSE lv_line.
      IF lv_line(1) = '#'.
        CONTINUE.
      ENDIF.
      APPEND lv_line TO rt_settings.
    ENDLOOP.
  ENDMETHOD.
ENDCLASS.
