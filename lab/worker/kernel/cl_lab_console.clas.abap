"! Collects the output of a classrun.
CLASS cl_lab_console DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun_out.
ENDCLASS.

CLASS cl_lab_console IMPLEMENTATION.
  METHOD if_oo_adt_classrun_out~write.
    IF name IS NOT INITIAL.
      WRITE '@KERNEL lab.write(INPUT.name);'.
    ENDIF.
    WRITE '@KERNEL lab.write(INPUT.data);'.
    output = me.
  ENDMETHOD.
ENDCLASS.
