CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS malformed FOR TESTING RAISING cx_static_check.
    METHODS sound FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD malformed.
    TRY.
        zcl_edi_segment=>quantity( `QTY+X` ).
        cl_abap_unit_assert=>fail( ).
      CATCH zcx_edi_malformed.
    ENDTRY.
  ENDMETHOD.

  METHOD sound.
    cl_abap_unit_assert=>assert_equals( act = zcl_edi_segment=>quantity( `QTY+40` ) exp = 40 ).
  ENDMETHOD.
ENDCLASS.
