CLASS ltc_release DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS within_limit FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_release IMPLEMENTATION.
  METHOD within_limit.
    cl_abap_unit_assert=>assert_equals(
      act = NEW zcl_mm_po_release( 500 )->release_code( iv_order = '4500000001' iv_net_value = 80 )
      exp = 'AU' ).
  ENDMETHOD.
ENDCLASS.
