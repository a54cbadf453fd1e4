CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS unknown FOR TESTING RAISING cx_static_check.
    METHODS known FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD unknown.
    DATA lv_text TYPE char20.
    PERFORM load_texts IN PROGRAM zpp_status_list.
    PERFORM status_text IN PROGRAM zpp_status_list USING 'CNF' CHANGING lv_text.
    cl_abap_unit_assert=>assert_equals( act = lv_text exp = 'CNF' ).
  ENDMETHOD.

  METHOD known.
    DATA lv_text TYPE char20.
    PERFORM load_texts IN PROGRAM zpp_status_list.
    PERFORM status_text IN PROGRAM zpp_status_list USING 'REL' CHANGING lv_text.
    cl_abap_unit_assert=>assert_equals( act = lv_text exp = 'Released' ).
  ENDMETHOD.
ENDCLASS.
