"! The arguments or the results of a call to a function double.
CLASS cl_lab_ftd_values DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_ftd_input_configuration.
    INTERFACES if_ftd_output_configuration.
    METHODS constructor.
ENDCLASS.

CLASS cl_lab_ftd_values IMPLEMENTATION.
  METHOD constructor.
    WRITE '@KERNEL this.values = {};'.
  ENDMETHOD.

  METHOD if_ftd_input_configuration~set_importing_parameter.
    WRITE '@KERNEL lab.setParameter(this.values, INPUT);'.
    self = me.
  ENDMETHOD.

  METHOD if_ftd_input_configuration~set_changing_parameter.
    WRITE '@KERNEL lab.setParameter(this.values, INPUT);'.
    self = me.
  ENDMETHOD.

  METHOD if_ftd_input_configuration~set_table_parameter.
    WRITE '@KERNEL lab.setParameter(this.values, INPUT);'.
    self = me.
  ENDMETHOD.

  METHOD if_ftd_output_configuration~set_exporting_parameter.
    WRITE '@KERNEL lab.setParameter(this.values, INPUT);'.
    self = me.
  ENDMETHOD.

  METHOD if_ftd_output_configuration~set_changing_parameter.
    WRITE '@KERNEL lab.setParameter(this.values, INPUT);'.
    self = me.
  ENDMETHOD.

  METHOD if_ftd_output_configuration~set_table_parameter.
    WRITE '@KERNEL lab.setParameter(this.values, INPUT);'.
    self = me.
  ENDMETHOD.
ENDCLASS.
