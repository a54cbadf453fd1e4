CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS nothing_returned FOR TESTING RAISING cx_static_check.
    METHODS some_returned FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD nothing_returned.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_sd_piece_price=>of_kept_pieces( amount = 50 delivered = 5 returned = 0 )
      exp = 10 ).
  ENDMETHOD.

  METHOD some_returned.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_sd_piece_price=>of_kept_pieces( amount = 60 delivered = 5 returned = 2 )
      exp = 20 ).
  ENDMETHOD.
ENDCLASS.
