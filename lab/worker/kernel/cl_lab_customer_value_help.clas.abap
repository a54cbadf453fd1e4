"! The request that the Orders page sends for its customer value help.
"! As in a generated service, none of the application's code takes part in it.
CLASS cl_lab_customer_value_help DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS cl_lab_customer_value_help IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( cl_lab_value_help=>open( 'ZDL_CUSTOMER_VH' ) ).
  ENDMETHOD.
ENDCLASS.
