"! Answers a function double with twice its argument.
CLASS zcl_doubling DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_ftd_invocation_answer.
ENDCLASS.

CLASS zcl_doubling IMPLEMENTATION.
  METHOD if_ftd_invocation_answer~answer.
    FIELD-SYMBOLS <number> TYPE i.
    TRY.
        DATA(argument) = arguments->get_importing_parameter( 'IV_NUMBER' ).
        ASSIGN argument->* TO <number>.
        DATA(twice) = 2 * <number>.
      CATCH cx_ftd_parameter_not_found.
        twice = 99.
    ENDTRY.
    result->get_output_configuration( )->set_exporting_parameter( name = 'EV_RESULT' value = twice ).
  ENDMETHOD.
ENDCLASS.
