CLASS zcl_fi_journal DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_line,
             account TYPE char10,
             cents   TYPE i,
           END OF ty_line,
           ty_lines TYPE STANDARD TABLE OF ty_line WITH EMPTY KEY.
    CLASS-METHODS turnover
      IMPORTING entry         TYPE ty_lines
      RETURNING VALUE(result) TYPE i.
ENDCLASS.

CLASS zcl_fi_journal IMPLEMENTATION.
  METHOD turnover.
    DATA balance TYPE i.

    LOOP AT entry INTO DATA(line).
      balance += line-cents.
      result += nmax( val1 = line-cents val2 = 0 ).
    ENDLOOP.
    ASSERT balance = 0.
  ENDMETHOD.
ENDCLASS.
