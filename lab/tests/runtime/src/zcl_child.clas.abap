"! Raises an exception that only the method it redefines declares.
CLASS zcl_child DEFINITION PUBLIC INHERITING FROM zcl_helper CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS touch REDEFINITION.
ENDCLASS.

CLASS zcl_child IMPLEMENTATION.
  METHOD touch.
    super->touch( ).
    RAISE EXCEPTION NEW cx_abap_invalid_value( ).
  ENDMETHOD.
ENDCLASS.
