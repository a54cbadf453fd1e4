CLASS zcl_md_check DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS check_all IMPORTING codes TYPE string_table RETURNING VALUE(result) TYPE i.
    METHODS check_one IMPORTING code TYPE string RETURNING VALUE(result) TYPE i.
  PRIVATE SECTION.
    DATA findings TYPE REF TO zcl_md_findings.
ENDCLASS.

CLASS zcl_md_check IMPLEMENTATION.
  METHOD check_all.
    IF findings IS NOT BOUND.
      findings = NEW #( ).
    ENDIF.
    LOOP AT codes INTO DATA(code) WHERE table_line IS INITIAL.
      findings->add( ).
    ENDLOOP.
    result = findings->count( ).
  ENDMETHOD.

  METHOD check_one.
    IF code IS INITIAL.
      findings->add( ).
    ENDIF.
    result = findings->count( ).
  ENDMETHOD.
ENDCLASS.
