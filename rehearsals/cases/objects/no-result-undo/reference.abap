CLASS zcl_ui_editor DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    DATA text TYPE string READ-ONLY.
    METHODS constructor IMPORTING text TYPE string.
    METHODS change IMPORTING text TYPE string.
    "! Does nothing if there is nothing to undo.
    METHODS undo.
  PRIVATE SECTION.
    DATA history TYPE string_table.
ENDCLASS.

CLASS zcl_ui_editor IMPLEMENTATION.
  METHOD constructor.
    me->text = text.
  ENDMETHOD.

  METHOD change.
    APPEND me->text TO history.
    me->text = text.
  ENDMETHOD.

  METHOD undo.
    CHECK history IS NOT INITIAL.
    DATA(last) = lines( history ).
    text = history[ last ].
    DELETE history INDEX last.
  ENDMETHOD.
ENDCLASS.
