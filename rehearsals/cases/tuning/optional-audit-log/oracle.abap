CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS without_log FOR TESTING RAISING cx_static_check.
    METHODS with_log FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD without_log.
    DATA(cut) = NEW zcl_mm_po_release( 1000 ).
    cl_abap_unit_assert=>assert_equals(
      act = cut->release_code( iv_order = '1' iv_net_value = 2400 )
      exp = 'MG' ).
    cl_abap_unit_assert=>assert_equals(
      act = cut->release_code( iv_order = '1' iv_net_value = 20000 )
      exp = 'CF' ).
  ENDMETHOD.

  METHOD with_log.
    DATA(log) = NEW zcl_mm_audit_log( ).
    NEW zcl_mm_po_release( iv_limit = 10 io_log = log )->release_code( iv_order = '1' iv_net_value = 20 ).
    cl_abap_unit_assert=>assert_equals( act = lines( log->mt_entries ) exp = 1 ).
  ENDMETHOD.
ENDCLASS.
