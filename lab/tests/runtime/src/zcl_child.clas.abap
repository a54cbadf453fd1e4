"! Raises an exception that only the method it redefines declares, and has local classes.
CLASS zcl_child DEFINITION PUBLIC INHERITING FROM zcl_base CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS touch REDEFINITION.
    CLASS-METHODS through_local_class RETURNING VALUE(result) TYPE string.
ENDCLASS.

CLASS zcl_child IMPLEMENTATION.
  METHOD touch.
    super->touch( ).
    RAISE EXCEPTION NEW cx_abap_invalid_value( ).
  ENDMETHOD.

  METHOD through_local_class.
    result = CAST lif_named( NEW lcl_named( 7 ) )->name( ).
  ENDMETHOD.
ENDCLASS.
