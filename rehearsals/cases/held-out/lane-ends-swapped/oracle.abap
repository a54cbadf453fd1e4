CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS one_way FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD one_way.
    DATA(lanes) = NEW zcl_tm_lanes( VALUE #( ( origin = 'A' destination = 'B' price = 5 )
                                             ( origin = 'B' destination = 'A' price = 7 ) ) ).
    cl_abap_unit_assert=>assert_equals( act = lanes->price( origin = 'A' destination = 'B' ) exp = 5 ).
  ENDMETHOD.
ENDCLASS.
