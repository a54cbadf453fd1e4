CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS idle_center_keeps_its_line FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD idle_center_keeps_its_line.
    DATA(rates) = NEW zcl_pp_scrap( )->rates( VALUE #(
      ( work_center = 'A' good = 75 scrap = 25 )
      ( work_center = 'B' )
      ( work_center = 'C' good = 1 scrap = 1 ) ) ).
    cl_abap_unit_assert=>assert_equals( act = lines( rates ) exp = 3 ).
    cl_abap_unit_assert=>assert_equals( act = CONV i( rates[ 1 ]-percent ) exp = 25 ).
    cl_abap_unit_assert=>assert_equals( act = CONV i( rates[ 2 ]-percent ) exp = 0 ).
    cl_abap_unit_assert=>assert_equals( act = CONV i( rates[ 3 ]-percent ) exp = 50 ).
  ENDMETHOD.
ENDCLASS.
