CLASS zcl_mm_release_level DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES ty_code TYPE c LENGTH 2.
    METHODS constructor
      IMPORTING code     TYPE ty_code
                limit    TYPE i
                superior TYPE REF TO zcl_mm_release_level OPTIONAL.
    "! The lowest level whose limit covers the amount. The top level releases any amount.
    METHODS responsible_for
      IMPORTING amount        TYPE i
      RETURNING VALUE(result) TYPE ty_code.
  PRIVATE SECTION.
    DATA code TYPE ty_code.
    DATA limit TYPE i.
    DATA superior TYPE REF TO zcl_mm_release_level.
ENDCLASS.

CLASS zcl_mm_release_level IMPLEMENTATION.
  METHOD constructor.
    me->code = code.
    me->limit = limit.
    me->superior = superior.
  ENDMETHOD.

  METHOD responsible_for.
    IF amount <= limit OR superior IS NOT BOUND.
      result = code.
    ELSE.
      result = superior->responsible_for( amount ).
    ENDIF.
  ENDMETHOD.
ENDCLASS.
