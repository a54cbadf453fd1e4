CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS word_is_rejected FOR TESTING RAISING cx_static_check.
    METHODS correction_is_read FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD word_is_rejected.
    TRY.
        NEW zcl_wm_count_upload( ',' )->parse( VALUE #( ( `B-07,n/a` ) ) ).
        cl_abap_unit_assert=>fail( `A count that is no number must not be booked` ).
      CATCH zcx_wm_bad_line ##NO_HANDLER.
    ENDTRY.
  ENDMETHOD.

  METHOD correction_is_read.
    DATA(counts) = NEW zcl_wm_count_upload( ',' )->parse( VALUE #( ( `B-07,-3` ) ) ).
    cl_abap_unit_assert=>assert_equals( act = counts[ 1 ]-quantity exp = -3 ).
  ENDMETHOD.
ENDCLASS.
