CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    CLASS-DATA database TYPE REF TO if_osql_test_environment.
    CLASS-METHODS class_setup.
    CLASS-METHODS class_teardown.
    METHODS new_vendor FOR TESTING RAISING cx_static_check.
    METHODS half_late FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD class_setup.
    DATA rows TYPE STANDARD TABLE OF zmm_receipt WITH EMPTY KEY.
    database = cl_osql_test_environment=>create( VALUE #( ( 'ZMM_RECEIPT' ) ) ).
    rows = VALUE #( ( document = '1' vendor = 'A' days_late = 9 ) ( document = '2' vendor = 'A' days_late = 1 ) ).
    database->insert_test_data( rows ).
  ENDMETHOD.

  METHOD class_teardown.
    database->destroy( ).
  ENDMETHOD.

  METHOD new_vendor.
    cl_abap_unit_assert=>assert_equals(
      act = NEW zcl_mm_vendor_score( )->complaint_rate( iv_vendor = 'B' iv_complaints = 1 )
      exp = 0 ).
  ENDMETHOD.

  METHOD half_late.
    cl_abap_unit_assert=>assert_equals(
      act = NEW zcl_mm_vendor_score( )->complaint_rate( iv_vendor = 'A' iv_complaints = 0 )
      exp = 50 ).
  ENDMETHOD.
ENDCLASS.
