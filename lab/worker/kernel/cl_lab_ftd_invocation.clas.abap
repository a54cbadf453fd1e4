"! One call to a function double that has an answer of the test's own.
CLASS cl_lab_ftd_invocation DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_ftd_input_arguments.
    INTERFACES if_ftd_invocation_result.
    METHODS ask IMPORTING answer TYPE REF TO if_ftd_invocation_answer.
  PRIVATE SECTION.
    DATA output TYPE REF TO cl_lab_ftd_values.
    METHODS argument
      IMPORTING name TYPE csequence
      RETURNING VALUE(result) TYPE REF TO data
      RAISING cx_ftd_parameter_not_found.
ENDCLASS.

CLASS cl_lab_ftd_invocation IMPLEMENTATION.
  METHOD ask.
    DATA result TYPE REF TO if_ftd_invocation_result.
    output = NEW cl_lab_ftd_values( ).
    result = me.
    answer->answer( EXPORTING arguments = me CHANGING result = result ).
    DATA(given_back) = output.
    WRITE '@KERNEL this.outputs = given_back.get().values;'.
  ENDMETHOD.

  METHOD argument.
    WRITE '@KERNEL const given = this.call[name.get().trimEnd().toLowerCase()];'.
    WRITE '@KERNEL if (given) result.assign(given);'.
    IF result IS INITIAL.
      RAISE EXCEPTION TYPE cx_ftd_parameter_not_found.
    ENDIF.
  ENDMETHOD.

  METHOD if_ftd_input_arguments~get_importing_parameter.
    result = argument( name ).
  ENDMETHOD.

  METHOD if_ftd_input_arguments~get_changing_parameter.
    result = argument( name ).
  ENDMETHOD.

  METHOD if_ftd_input_arguments~get_table_parameter.
    result = argument( name ).
  ENDMETHOD.

  METHOD if_ftd_invocation_result~get_output_configuration.
    result = output.
  ENDMETHOD.
ENDCLASS.
