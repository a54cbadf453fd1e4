"! Some calls to a function double, which are given a behaviour or counted.
CLASS cl_lab_ftd_calls DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_ftd_input_config_setter.
    INTERFACES if_ftd_output_config_setter.
    INTERFACES if_ftd_behavior_verification.
ENDCLASS.

CLASS cl_lab_ftd_calls IMPLEMENTATION.
  METHOD if_ftd_input_config_setter~when.
    WRITE '@KERNEL this.input = input_configuration.get().values;'.
    output_configuration_setter = me.
  ENDMETHOD.

  METHOD if_ftd_input_config_setter~ignore_all_parameters.
    output_configuration_setter = me.
  ENDMETHOD.

  METHOD if_ftd_output_config_setter~then_set_output.
    WRITE '@KERNEL this.double.behaviours.push({ input: this.input, times: 1, output: output_configuration.get().values });'.
    self = me.
  ENDMETHOD.

  METHOD if_ftd_output_config_setter~then_raise_exception.
    WRITE '@KERNEL this.double.behaviours.push({ input: this.input, times: 1, exception: exception.get() });'.
    self = me.
  ENDMETHOD.

  METHOD if_ftd_output_config_setter~then_raise_classic_exception.
    WRITE '@KERNEL this.double.behaviours.push({ input: this.input, times: 1, classic: exception.get().trimEnd() });'.
    self = me.
  ENDMETHOD.

  METHOD if_ftd_output_config_setter~then_answer.
    DATA(invocation) = NEW cl_lab_ftd_invocation( ).
    DATA(own_answer) = answer.
    WRITE '@KERNEL const ask = async (call) => {'.
    WRITE '@KERNEL   invocation.get().call = call;'.
    WRITE '@KERNEL   await invocation.get().ask({ answer: own_answer });'.
    WRITE '@KERNEL   return invocation.get().outputs;'.
    WRITE '@KERNEL };'.
    WRITE '@KERNEL this.double.behaviours.push({ input: this.input, times: 1, ask });'.
    self = me.
  ENDMETHOD.

  METHOD if_ftd_output_config_setter~for_times.
    WRITE '@KERNEL this.double.behaviours.at(-1).times = times.get();'.
    self = me.
  ENDMETHOD.

  METHOD if_ftd_behavior_verification~is_called_times.
    WRITE '@KERNEL this.double.verify(times.get(), this.input);'.
  ENDMETHOD.

  METHOD if_ftd_behavior_verification~is_called_once.
    WRITE '@KERNEL this.double.verify(1, this.input);'.
  ENDMETHOD.

  METHOD if_ftd_behavior_verification~is_never_called.
    WRITE '@KERNEL this.double.verify(0, this.input);'.
  ENDMETHOD.
ENDCLASS.
