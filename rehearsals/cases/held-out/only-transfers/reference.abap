CLASS zcl_fi_bank_file DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES ty_payments TYPE STANDARD TABLE OF REF TO zcl_fi_payment WITH EMPTY KEY.
    "! Only transfers cost a fee. Other payments are skipped.
    CLASS-METHODS fees IMPORTING payments TYPE ty_payments RETURNING VALUE(result) TYPE i.
ENDCLASS.

CLASS zcl_fi_bank_file IMPLEMENTATION.
  METHOD fees.
    LOOP AT payments INTO DATA(payment).
      IF payment IS NOT BOUND OR payment IS NOT INSTANCE OF zcl_fi_transfer.
        CONTINUE.
      ENDIF.
      result = result + CAST zcl_fi_transfer( payment )->fee.
    ENDLOOP.
  ENDMETHOD.
ENDCLASS.
