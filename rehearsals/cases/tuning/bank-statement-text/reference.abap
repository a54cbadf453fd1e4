CLASS zcl_fi_statement_line DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_payment,
             payer TYPE string,
             note  TYPE string,
             cents TYPE i,
           END OF ty_payment.
    CLASS-METHODS posting_text
      IMPORTING is_payment     TYPE ty_payment
      RETURNING VALUE(rv_text) TYPE string.
ENDCLASS.

CLASS zcl_fi_statement_line IMPLEMENTATION.
  METHOD posting_text.
    DATA lv_note TYPE string.

    lv_note = is_payment-note.
    CONDENSE lv_note.
*   The item text has room for 18 characters of the note
    IF strlen( lv_note ) > 18.
      lv_note = lv_note(18).
    ENDIF.
    CONCATENATE is_payment-payer lv_note INTO rv_text SEPARATED BY '/'.
  ENDMETHOD.
ENDCLASS.
