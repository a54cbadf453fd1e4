CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS cancelled FOR TESTING RAISING cx_static_check.
    METHODS delivered FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD cancelled.
    DATA lt_lines TYPE STANDARD TABLE OF zsd_line.
    DATA lv_price TYPE zsd_line-amount.
    lt_lines = VALUE #( ( quantity = 2 amount = 10 ) ( quantity = -2 amount = -5 ) ).
    CALL FUNCTION 'Z_SD_AVERAGE_PRICE' IMPORTING ev_price = lv_price TABLES it_lines = lt_lines.
    cl_abap_unit_assert=>assert_equals( act = lv_price exp = 0 ).
  ENDMETHOD.

  METHOD delivered.
    DATA lt_lines TYPE STANDARD TABLE OF zsd_line.
    DATA lv_price TYPE zsd_line-amount.
    lt_lines = VALUE #( ( quantity = 2 amount = 10 ) ( quantity = 3 amount = 20 ) ).
    CALL FUNCTION 'Z_SD_AVERAGE_PRICE' IMPORTING ev_price = lv_price TABLES it_lines = lt_lines.
    cl_abap_unit_assert=>assert_equals( act = lv_price exp = 6 ).
  ENDMETHOD.
ENDCLASS.
