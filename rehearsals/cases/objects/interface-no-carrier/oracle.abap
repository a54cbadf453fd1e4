CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS unserved FOR TESTING RAISING cx_static_check.
    METHODS served FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD unserved.
    TRY.
        NEW zcl_le_shipping( NEW zcl_le_directory( ) )->transit_days( 'NZ' ).
        cl_abap_unit_assert=>fail( ).
      CATCH zcx_le_no_route.
    ENDTRY.
  ENDMETHOD.

  METHOD served.
    cl_abap_unit_assert=>assert_equals(
      act = NEW zcl_le_shipping( NEW zcl_le_directory( ) )->transit_days( 'DE' )
      exp = 3 ).
  ENDMETHOD.
ENDCLASS.
