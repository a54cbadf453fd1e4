"! Replaces function modules by doubles for the length of a test class.
CLASS cl_function_test_environment DEFINITION PUBLIC FINAL CREATE PRIVATE.
  PUBLIC SECTION.
    INTERFACES if_function_test_environment.
    CLASS-METHODS create
      IMPORTING function_modules                 TYPE if_function_test_environment=>tt_function_dependencies
      RETURNING VALUE(function_test_environment) TYPE REF TO if_function_test_environment.
  PRIVATE SECTION.
    TYPES: BEGIN OF ty_double,
             name   TYPE string,
             double TYPE REF TO if_function_testdouble,
           END OF ty_double.
    DATA doubles TYPE STANDARD TABLE OF ty_double WITH EMPTY KEY.
ENDCLASS.

CLASS cl_function_test_environment IMPLEMENTATION.
  METHOD create.
    DATA(environment) = NEW cl_function_test_environment( ).
    LOOP AT function_modules INTO DATA(name).
      APPEND VALUE #( name = to_upper( name ) double = NEW cl_lab_ftd_double( name ) ) TO environment->doubles.
    ENDLOOP.
    function_test_environment = environment.
  ENDMETHOD.

  METHOD if_function_test_environment~get_double.
    result = doubles[ name = to_upper( function_name ) ]-double.
  ENDMETHOD.

  METHOD if_function_test_environment~clear_doubles.
    LOOP AT doubles INTO DATA(entry).
      entry-double->clear( ).
    ENDLOOP.
  ENDMETHOD.
ENDCLASS.
