CLASS zcl_co_elements_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_co_elements_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(elements) = NEW zcl_co_elements( ).
    elements->add( iv_element = '4711' iv_budget = 900 ).
    out->write( elements->budget( '4711' ) ).
  ENDMETHOD.
ENDCLASS.
