CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS top_level_takes_the_rest FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD top_level_takes_the_rest.
    DATA(top) = NEW zcl_mm_release_level( code = 'L2' limit = 100 ).
    DATA(low) = NEW zcl_mm_release_level( code = 'L1' limit = 10 superior = top ).
    cl_abap_unit_assert=>assert_equals( act = low->responsible_for( 500 ) exp = 'L2' ).
    cl_abap_unit_assert=>assert_equals( act = low->responsible_for( 5 ) exp = 'L1' ).
  ENDMETHOD.
ENDCLASS.
