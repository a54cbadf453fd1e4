CLASS zcl_sd_price_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_sd_price_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA lt_lines TYPE STANDARD TABLE OF zsd_line.
    DATA lv_price TYPE zsd_line-amount.
    lt_lines = VALUE #( ( matnr = 'M1' quantity = 4 amount = 100 ) ( matnr = 'M1' quantity = -4 amount = -90 ) ).
    CALL FUNCTION 'Z_SD_AVERAGE_PRICE' IMPORTING ev_price = lv_price TABLES it_lines = lt_lines.
  ENDMETHOD.
ENDCLASS.
