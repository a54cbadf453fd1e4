"! The double of one function module.
CLASS cl_lab_ftd_double DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_function_testdouble.
    METHODS constructor IMPORTING name TYPE csequence.
ENDCLASS.

CLASS cl_lab_ftd_double IMPLEMENTATION.
  METHOD constructor.
    WRITE '@KERNEL this.double = new lab.FunctionDouble(name.get().trimEnd().toUpperCase());'.
  ENDMETHOD.

  METHOD if_function_testdouble~configure_call.
    input_configuration_setter = NEW cl_lab_ftd_calls( ).
    WRITE '@KERNEL input_configuration_setter.get().double = this.double;'.
  ENDMETHOD.

  METHOD if_function_testdouble~create_input_configuration.
    input_configuration = NEW cl_lab_ftd_values( ).
  ENDMETHOD.

  METHOD if_function_testdouble~create_output_configuration.
    output_configuration = NEW cl_lab_ftd_values( ).
  ENDMETHOD.

  METHOD if_function_testdouble~verify.
    behavior_verification = NEW cl_lab_ftd_calls( ).
    WRITE '@KERNEL Object.assign(behavior_verification.get(), { double: this.double, input: input_configuration.get()?.values });'.
  ENDMETHOD.

  METHOD if_function_testdouble~clear.
    WRITE '@KERNEL this.double.clear();'.
  ENDMETHOD.
ENDCLASS.
