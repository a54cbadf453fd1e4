"! In a trial, this test ends at the fence before a dynamic name. So a fix breaks it in place only.
CLASS ltc_bill DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS till_refuses_an_empty_table FOR TESTING.
ENDCLASS.

CLASS ltc_bill IMPLEMENTATION.
  METHOD till_refuses_an_empty_table.
    cl_abap_unit_assert=>assert_false( zcl_till=>can_split( 0 ) ).
  ENDMETHOD.
ENDCLASS.
