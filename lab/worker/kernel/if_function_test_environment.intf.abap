"! Test doubles for function modules.
INTERFACE if_function_test_environment PUBLIC.
  TYPES ty_function_name TYPE c LENGTH 30.
  TYPES tt_function_dependencies TYPE STANDARD TABLE OF ty_function_name WITH EMPTY KEY.
  METHODS get_double
    IMPORTING function_name TYPE ty_function_name
    RETURNING VALUE(result) TYPE REF TO if_function_testdouble.
  METHODS clear_doubles.
ENDINTERFACE.
