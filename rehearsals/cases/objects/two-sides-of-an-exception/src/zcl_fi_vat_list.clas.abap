CLASS zcl_fi_vat_list DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    "! Invalid numbers are left out.
    CLASS-METHODS countries
      IMPORTING it_numbers          TYPE string_table
      RETURNING VALUE(rt_countries) TYPE string_table.
ENDCLASS.

CLASS zcl_fi_vat_list IMPLEMENTATION.
  METHOD countries.
    DATA: lv_number  TYPE string,
          lv_country TYPE string.

    LOOP AT it_numbers INTO lv_number.
      CALL FUNCTION 'Z_FI_VAT_COUNTRY'
        EXPORTING
          iv_number  = lv_number
        IMPORTING
          ev_country = lv_country.
      APPEND lv_country TO rt_countries.
    ENDLOOP.
  ENDMETHOD.
ENDCLASS.
