"! Hides database tables behind empty ones for the length of a test class.
CLASS cl_osql_test_environment DEFINITION PUBLIC FINAL CREATE PRIVATE.
  PUBLIC SECTION.
    INTERFACES if_osql_test_environment.
    CLASS-METHODS create
      IMPORTING i_dependency_list TYPE if_osql_test_environment=>ty_t_sobjnames
      RETURNING VALUE(r_result)   TYPE REF TO if_osql_test_environment.
  PRIVATE SECTION.
    DATA doubled TYPE if_osql_test_environment=>ty_t_sobjnames.
ENDCLASS.

CLASS cl_osql_test_environment IMPLEMENTATION.
  METHOD create.
    DATA(environment) = NEW cl_osql_test_environment( ).
    LOOP AT i_dependency_list INTO DATA(name).
      WRITE '@KERNEL await lab.database().double(name.get().trimEnd());'.
      APPEND to_upper( name ) TO environment->doubled.
    ENDLOOP.
    r_result = environment.
  ENDMETHOD.

  METHOD if_osql_test_environment~insert_test_data.
    DATA name TYPE char30.
    WRITE '@KERNEL name.set((i_data.getPointer?.() ?? i_data).getRowType().getDDICName() ?? "");'.
    IF NOT line_exists( doubled[ table_line = name ] ).
      cl_abap_unit_assert=>fail( |The rows must have the type of a doubled table, not "{ name }"| ).
    ENDIF.
    INSERT (name) FROM TABLE @i_data.
  ENDMETHOD.

  METHOD if_osql_test_environment~clear_doubles.
    WRITE '@KERNEL await lab.database().onDoubles("DELETE FROM");'.
  ENDMETHOD.

  METHOD if_osql_test_environment~destroy.
    WRITE '@KERNEL await lab.database().onDoubles("DROP TABLE");'.
  ENDMETHOD.
ENDCLASS.
