CLASS zcl_ui_editor_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_ui_editor_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    NEW zcl_ui_editor( `draft` )->undo( ).
  ENDMETHOD.
ENDCLASS.
