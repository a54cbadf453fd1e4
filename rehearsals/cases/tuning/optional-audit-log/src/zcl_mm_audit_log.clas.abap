CLASS zcl_mm_audit_log DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    DATA mt_entries TYPE string_table READ-ONLY.
    METHODS add IMPORTING iv_text TYPE string.
ENDCLASS.

CLASS zcl_mm_audit_log IMPLEMENTATION.
  METHOD add.
    APPEND iv_text TO mt_entries.
  ENDMETHOD.
ENDCLASS.
