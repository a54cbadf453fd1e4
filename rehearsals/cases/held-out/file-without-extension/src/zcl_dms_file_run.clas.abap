CLASS zcl_dms_file_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_dms_file_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( zcl_dms_file_name=>extension( `README` ) ).
  ENDMETHOD.
ENDCLASS.
