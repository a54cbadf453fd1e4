CLASS ltc_upload DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    DATA cut TYPE REF TO zcl_wm_count_upload.
    METHODS setup.
    METHODS reads_a_line FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_upload IMPLEMENTATION.
  METHOD setup.
    cut = NEW #( ',' ).
  ENDMETHOD.

  METHOD reads_a_line.
    DATA(counts) = cut->parse( VALUE #( ( `a-01,12` ) ) ).
    cl_abap_unit_assert=>assert_equals( act = counts[ 1 ]-quantity exp = 12 ).
  ENDMETHOD.
ENDCLASS.
