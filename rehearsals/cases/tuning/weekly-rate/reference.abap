CLASS zcl_re_rental DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_contract,
             first_day TYPE d,
             last_day  TYPE d,
             total     TYPE i,
           END OF ty_contract.
    "! One instalment is due for each week that has begun.
    METHODS instalment
      IMPORTING contract      TYPE ty_contract
      RETURNING VALUE(result) TYPE i.
ENDCLASS.

CLASS zcl_re_rental IMPLEMENTATION.
  METHOD instalment.
    DATA(days) = contract-last_day - contract-first_day + 1.
    DATA(weeks) = ( days + 6 ) DIV 7.
    result = contract-total / weeks.
  ENDMETHOD.
ENDCLASS.
