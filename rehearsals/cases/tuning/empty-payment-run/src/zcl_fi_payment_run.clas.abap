CLASS zcl_fi_payment_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS execute
      IMPORTING it_open        TYPE zcl_fi_payment_file=>ty_items
      RETURNING VALUE(rt_file) TYPE string_table.
ENDCLASS.

CLASS zcl_fi_payment_run IMPLEMENTATION.
  METHOD execute.
    DATA(lt_payable) = it_open.
    DELETE lt_payable WHERE blocked = abap_true.
    rt_file = zcl_fi_payment_file=>render( lt_payable ).
  ENDMETHOD.
ENDCLASS.
