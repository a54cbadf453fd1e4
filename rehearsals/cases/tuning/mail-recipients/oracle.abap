CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS everyone_once FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD everyone_once.
    DATA(users) = zcl_wf_recipients=>for_request( requester = 'D'
                                                  approvers = VALUE #( ( 'A' ) ( 'B' ) )
                                                  watchers  = VALUE #( ( 'B' ) ( 'C' ) ( 'D' ) ) ).
    cl_abap_unit_assert=>assert_equals( act = lines( users ) exp = 3 ).
    cl_abap_unit_assert=>assert_equals( act = users[ 3 ] exp = 'C' ).
  ENDMETHOD.
ENDCLASS.
