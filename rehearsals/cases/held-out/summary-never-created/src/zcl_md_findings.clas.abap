CLASS zcl_md_findings DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS add.
    METHODS count RETURNING VALUE(result) TYPE i.
  PRIVATE SECTION.
    DATA total TYPE i.
ENDCLASS.

CLASS zcl_md_findings IMPLEMENTATION.
  METHOD add.
    total = total + 1.
  ENDMETHOD.

  METHOD count.
    result = total.
  ENDMETHOD.
ENDCLASS.
