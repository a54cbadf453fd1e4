"! Reads the annotations and the rows of an active CDS view.
CLASS cl_lab_entity DEFINITION PUBLIC FINAL CREATE PRIVATE.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_value_help,
             element TYPE char30,
             entity  TYPE char30,
           END OF ty_value_help,
           ty_value_helps TYPE STANDARD TABLE OF ty_value_help WITH EMPTY KEY.

    CLASS-METHODS value_helps
      IMPORTING iv_entity             TYPE char30
      RETURNING VALUE(rt_value_helps) TYPE ty_value_helps.
    CLASS-METHODS rows
      IMPORTING iv_entity      TYPE char30
      RETURNING VALUE(rt_rows) TYPE string_table.
ENDCLASS.

CLASS cl_lab_entity IMPLEMENTATION.
  METHOD value_helps.
    DATA ls_help TYPE ty_value_help.
    WRITE '@KERNEL for (const found of lab.valueHelps(iv_entity.get().trimEnd())) {'.
    WRITE '@KERNEL   ls_help.setField("element", found.element).setField("entity", found.entity);'.
    APPEND ls_help TO rt_value_helps.
    WRITE '@KERNEL }'.
  ENDMETHOD.

  METHOD rows.
    WRITE '@KERNEL for (const row of await lab.database().rows(iv_entity.get().trimEnd())) {'.
    WRITE '@KERNEL   rt_rows.append(Object.values(row).join("  "));'.
    WRITE '@KERNEL }'.
  ENDMETHOD.
ENDCLASS.
