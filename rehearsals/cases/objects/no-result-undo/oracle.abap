CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS too_often FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD too_often.
    DATA(editor) = NEW zcl_ui_editor( `a` ).
    editor->change( `b` ).
    editor->undo( ).
    editor->undo( ).
    cl_abap_unit_assert=>assert_equals( act = editor->text exp = `a` ).
  ENDMETHOD.
ENDCLASS.
