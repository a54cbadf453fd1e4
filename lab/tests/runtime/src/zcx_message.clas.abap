"! An exception with a message, written the way ADT generates it.
CLASS zcx_message DEFINITION PUBLIC INHERITING FROM cx_static_check FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_t100_message.
    INTERFACES if_t100_dyn_msg.
    METHODS constructor
      IMPORTING !textid   LIKE if_t100_message=>t100key OPTIONAL
                !previous LIKE previous OPTIONAL.
ENDCLASS.

CLASS zcx_message IMPLEMENTATION.
  METHOD constructor ##ADT_SUPPRESS_GENERATION.
    CALL METHOD super->constructor EXPORTING previous = previous.
    CLEAR me->textid.
    IF textid IS INITIAL.
      if_t100_message~t100key = if_t100_message=>default_textid.
    ELSE.
      if_t100_message~t100key = textid.
    ENDIF.
  ENDMETHOD.
ENDCLASS.
