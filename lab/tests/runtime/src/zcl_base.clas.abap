"! Types and methods that the runtime cases share.
CLASS zcl_base DEFINITION PUBLIC CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_row,
             id   TYPE i,
             name TYPE string,
           END OF ty_row,
           ty_rows   TYPE STANDARD TABLE OF ty_row WITH EMPTY KEY,
           ty_sorted TYPE SORTED TABLE OF ty_row WITH UNIQUE KEY id.
    DATA count TYPE i.
    CLASS-DATA prepared TYPE i.
    CLASS-METHODS class_constructor.
    CLASS-METHODS invert IMPORTING number TYPE i RETURNING VALUE(result) TYPE i.
    CLASS-METHODS invert_raising IMPORTING number TYPE i RETURNING VALUE(result) TYPE i RAISING cx_sy_zerodivide.
    CLASS-METHODS classic EXCEPTIONS not_found refused.
    CLASS-METHODS calls_classic EXCEPTIONS not_found.
    CLASS-METHODS refuse EXCEPTIONS refused.
    CLASS-METHODS next_number RETURNING VALUE(result) TYPE i.
    METHODS constructor IMPORTING first TYPE i DEFAULT 0.
    METHODS touch RAISING cx_abap_invalid_value.
ENDCLASS.

CLASS zcl_base IMPLEMENTATION.
  METHOD class_constructor.
    prepared += 42.
  ENDMETHOD.

  METHOD invert.
    result = 1 / number.
  ENDMETHOD.

  METHOD invert_raising.
    result = 1 / number.
  ENDMETHOD.

  METHOD classic.
    RAISE not_found.
  ENDMETHOD.

  METHOD calls_classic.
    classic( ).
  ENDMETHOD.

  METHOD refuse.
    MESSAGE e001(zcases) WITH 9 RAISING refused.
  ENDMETHOD.

  METHOD next_number.
    STATICS last TYPE i.
    last += 1.
    result = last.
  ENDMETHOD.

  METHOD constructor.
    count = first.
  ENDMETHOD.

  METHOD touch.
    count += 1.
  ENDMETHOD.
ENDCLASS.
