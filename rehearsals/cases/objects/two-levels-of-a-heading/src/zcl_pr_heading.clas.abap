CLASS zcl_pr_heading DEFINITION PUBLIC CREATE PUBLIC.
  PUBLIC SECTION.
    "! At most 20 characters.
    METHODS text IMPORTING title TYPE string RETURNING VALUE(result) TYPE string.
ENDCLASS.

CLASS zcl_pr_heading IMPLEMENTATION.
  METHOD text.
    result = to_upper( title(20) ).
  ENDMETHOD.
ENDCLASS.
