CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS needs_add_up FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD needs_add_up.
    DATA(demand) = NEW zcl_pp_demand( 10 )->per_material( VALUE #( ( material = 'A' quantity = 2 )
                                                                   ( material = 'A' quantity = 3 ) ) ).
    cl_abap_unit_assert=>assert_equals( act = demand[ material = 'A' ]-quantity exp = 50 ).
  ENDMETHOD.
ENDCLASS.
