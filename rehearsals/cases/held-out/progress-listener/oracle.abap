CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS alone FOR TESTING RAISING cx_static_check.
    METHODS heard FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD alone.
    cl_abap_unit_assert=>assert_equals(
      act = NEW zcl_bw_export( )->join( VALUE #( ( `a` ) ( `b` ) ) )
      exp = `a;b;` ).
  ENDMETHOD.

  METHOD heard.
    DATA(listener) = NEW zcl_bw_listener( ).
    NEW zcl_bw_export( listener )->join( VALUE #( ( `a` ) ( `b` ) ) ).
    cl_abap_unit_assert=>assert_equals( act = listener->seen exp = 2 ).
  ENDMETHOD.
ENDCLASS.
