"! The root of all exception classes.
CLASS cx_root DEFINITION PUBLIC ABSTRACT CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_message.
    ALIASES get_text FOR if_message~get_text.
    ALIASES get_longtext FOR if_message~get_longtext.
    DATA textid TYPE sotr_conc.
    DATA previous TYPE REF TO cx_root.
    DATA kernel_errid TYPE char30.
    METHODS constructor
      IMPORTING textid   LIKE textid OPTIONAL
                previous TYPE REF TO cx_root OPTIONAL.
    METHODS get_source_position
      EXPORTING program_name TYPE syrepid
                include_name TYPE syrepid
                source_line  TYPE i.
ENDCLASS.

CLASS cx_root IMPLEMENTATION.
  METHOD constructor.
    me->textid = textid.
    me->previous = previous.
  ENDMETHOD.

  METHOD get_source_position.
    WRITE '@KERNEL const place = lab.originOf(this).frames[0];'.
    WRITE '@KERNEL program_name.set(place?.frame.procedure.program ?? "");'.
    WRITE '@KERNEL include_name.set(place?.frame.procedure.include ?? "");'.
    WRITE '@KERNEL source_line.set(place ? place.line - place.frame.procedure.offset : 0);'.
  ENDMETHOD.

  METHOD if_message~get_text.
    WRITE '@KERNEL result.set(lab.defaultText(this));'.
  ENDMETHOD.

  METHOD if_message~get_longtext.
    result = if_message~get_text( ).
  ENDMETHOD.
ENDCLASS.
