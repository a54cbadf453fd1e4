"! What a double was called with.
INTERFACE if_ftd_input_arguments PUBLIC.
  METHODS get_importing_parameter
    IMPORTING name TYPE csequence
    RETURNING VALUE(result) TYPE REF TO data
    RAISING cx_ftd_parameter_not_found.
  METHODS get_changing_parameter
    IMPORTING name TYPE csequence
    RETURNING VALUE(result) TYPE REF TO data
    RAISING cx_ftd_parameter_not_found.
  METHODS get_table_parameter
    IMPORTING name TYPE csequence
    RETURNING VALUE(result) TYPE REF TO data
    RAISING cx_ftd_parameter_not_found.
ENDINTERFACE.
