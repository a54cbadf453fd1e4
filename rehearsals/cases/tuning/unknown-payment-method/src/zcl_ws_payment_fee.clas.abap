CLASS zcl_ws_payment_fee DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS calculate
      IMPORTING method        TYPE char4
                cents         TYPE i
      RETURNING VALUE(result) TYPE i.
ENDCLASS.

CLASS zcl_ws_payment_fee IMPLEMENTATION.
  METHOD calculate.
    DATA rule TYPE REF TO lcl_rule.

    CASE method.
      WHEN 'CARD'.
        rule = NEW #( fixed = 25 per_mille = 14 ).
      WHEN 'SEPA'.
        rule = NEW #( fixed = 35 per_mille = 0 ).
    ENDCASE.
    result = rule->fee( cents ).
  ENDMETHOD.
ENDCLASS.
