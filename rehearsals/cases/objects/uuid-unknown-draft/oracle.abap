CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS unknown FOR TESTING RAISING cx_static_check.
    METHODS known FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD unknown.
    TRY.
        zcl_tv_drafts=>status_of( uuid = '01' drafts = VALUE #( ( uuid = '02' status = 'O' ) ) ).
        cl_abap_unit_assert=>fail( ).
      CATCH zcx_tv_unknown_draft.
    ENDTRY.
  ENDMETHOD.

  METHOD known.
    cl_abap_unit_assert=>assert_equals(
      act = zcl_tv_drafts=>status_of( uuid = '02' drafts = VALUE #( ( uuid = '02' status = 'O' ) ) )
      exp = 'O' ).
  ENDMETHOD.
ENDCLASS.
