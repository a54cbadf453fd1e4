CLASS zcl_dms_file_name DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    "! The extension with its dot. It is empty for a name that has none.
    CLASS-METHODS extension IMPORTING name TYPE string RETURNING VALUE(result) TYPE string.
ENDCLASS.

CLASS zcl_dms_file_name IMPLEMENTATION.
  METHOD extension.
    DATA(dot) = find( val = name sub = `.` ).
    result = to_lower( name+dot ).
  ENDMETHOD.
ENDCLASS.
