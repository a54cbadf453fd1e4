CLASS zcl_tr_quotes DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_quote,
             currency TYPE waers,
             rate     TYPE p LENGTH 6 DECIMALS 3,
           END OF ty_quote,
           ty_feed   TYPE STANDARD TABLE OF ty_quote WITH EMPTY KEY,
           ty_quotes TYPE SORTED TABLE OF ty_quote WITH UNIQUE KEY currency.
    "! The feed is in order of time. A later quote replaces an earlier one.
    CLASS-METHODS current IMPORTING feed TYPE ty_feed RETURNING VALUE(result) TYPE ty_quotes.
ENDCLASS.

CLASS zcl_tr_quotes IMPLEMENTATION.
  METHOD current.
    result = feed.
  ENDMETHOD.
ENDCLASS.
