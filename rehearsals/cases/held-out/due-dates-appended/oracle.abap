CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS sorted FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD sorted.
    DATA(items) = zcl_fi_due_list=>open_items( VALUE #( ( due = '20260303' amount = 1 )
                                                        ( due = '20260101' amount = 2 )
                                                        ( due = '20260303' amount = 3 ) ) ).
    cl_abap_unit_assert=>assert_equals( act = lines( items ) exp = 3 ).
    cl_abap_unit_assert=>assert_equals( act = items[ 1 ]-amount exp = 2 ).
  ENDMETHOD.
ENDCLASS.
