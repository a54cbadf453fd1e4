CLASS zcl_fi_card_mask DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS last_four IMPORTING number TYPE string RETURNING VALUE(result) TYPE string.
ENDCLASS.

CLASS zcl_fi_card_mask IMPLEMENTATION.
  METHOD last_four.
    IF strlen( number ) < 4.
      RETURN.
    ENDIF.
    DATA(start) = strlen( number ) - 4.
    result = number+start(4).
  ENDMETHOD.
ENDCLASS.
