CLASS ltc_rental DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS two_weeks FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_rental IMPLEMENTATION.
  METHOD two_weeks.
    DATA(due) = NEW zcl_re_rental( )->instalment( VALUE #( first_day = '20260601' last_day = '20260614' total = 600 ) ).
    cl_abap_unit_assert=>assert_equals( act = due exp = 300 ).
  ENDMETHOD.
ENDCLASS.
