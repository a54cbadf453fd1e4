"! What a double gives back.
INTERFACE if_ftd_output_configuration PUBLIC.
  METHODS set_exporting_parameter
    IMPORTING name TYPE csequence value TYPE any
    RETURNING VALUE(self) TYPE REF TO if_ftd_output_configuration.
  METHODS set_changing_parameter
    IMPORTING name TYPE csequence value TYPE any
    RETURNING VALUE(self) TYPE REF TO if_ftd_output_configuration.
  METHODS set_table_parameter
    IMPORTING name TYPE csequence value TYPE any
    RETURNING VALUE(self) TYPE REF TO if_ftd_output_configuration.
ENDINTERFACE.
