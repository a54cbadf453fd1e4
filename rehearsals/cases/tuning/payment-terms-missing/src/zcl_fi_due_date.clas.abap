CLASS zcl_fi_due_date DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS constructor.
    METHODS calculate
      IMPORTING iv_terms      TYPE zfi_pay_terms-terms
                iv_baseline   TYPE d
      RETURNING VALUE(rv_due) TYPE d.
  PRIVATE SECTION.
    DATA mt_terms TYPE STANDARD TABLE OF zfi_pay_terms WITH EMPTY KEY.
ENDCLASS.

CLASS zcl_fi_due_date IMPLEMENTATION.
  METHOD constructor.
    SELECT * FROM zfi_pay_terms INTO TABLE @mt_terms.
  ENDMETHOD.

  METHOD calculate.
    rv_due = iv_baseline + mt_terms[ terms = iv_terms ]-days.
  ENDMETHOD.
ENDCLASS.
