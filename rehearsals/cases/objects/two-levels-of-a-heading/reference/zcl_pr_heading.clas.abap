CLASS zcl_pr_heading DEFINITION PUBLIC CREATE PUBLIC.
  PUBLIC SECTION.
    "! At most 20 characters.
    METHODS text IMPORTING title TYPE string RETURNING VALUE(result) TYPE string.
ENDCLASS.

CLASS zcl_pr_heading IMPLEMENTATION.
  METHOD text.
    result = to_upper( substring( val = title len = nmin( val1 = 20 val2 = strlen( title ) ) ) ).
  ENDMETHOD.
ENDCLASS.
