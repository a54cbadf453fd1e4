CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS none FOR TESTING RAISING cx_static_check.
    METHODS some FOR TESTING RAISING cx_static_check.
    METHODS leading FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD none.
    cl_abap_unit_assert=>assert_equals( act = zcl_dms_file_name=>extension( `NOTES` ) exp = `` ).
  ENDMETHOD.

  METHOD some.
    cl_abap_unit_assert=>assert_equals( act = zcl_dms_file_name=>extension( `A.PDF` ) exp = `.pdf` ).
  ENDMETHOD.

  METHOD leading.
    cl_abap_unit_assert=>assert_equals( act = zcl_dms_file_name=>extension( `.ENV` ) exp = `.env` ).
  ENDMETHOD.
ENDCLASS.
