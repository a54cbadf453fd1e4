CLASS cl_demo_ratio DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS percent
      IMPORTING part          TYPE i
                whole         TYPE i
      RETURNING VALUE(result) TYPE i.
ENDCLASS.

CLASS cl_demo_ratio IMPLEMENTATION.
  METHOD percent.
    result = part * 100 / whole.
  ENDMETHOD.
ENDCLASS.
