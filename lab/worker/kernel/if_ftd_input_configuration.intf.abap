"! The arguments of a call to a double.
INTERFACE if_ftd_input_configuration PUBLIC.
  METHODS set_importing_parameter
    IMPORTING name TYPE csequence value TYPE any
    RETURNING VALUE(self) TYPE REF TO if_ftd_input_configuration.
  METHODS set_changing_parameter
    IMPORTING name TYPE csequence value TYPE any
    RETURNING VALUE(self) TYPE REF TO if_ftd_input_configuration.
  METHODS set_table_parameter
    IMPORTING name TYPE csequence value TYPE any
    RETURNING VALUE(self) TYPE REF TO if_ftd_input_configuration.
ENDINTERFACE.
