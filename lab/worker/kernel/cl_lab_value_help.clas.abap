"! Stands in for the framework that serves value helps. Of all its checks, only this one is modelled.
CLASS cl_lab_value_help DEFINITION PUBLIC FINAL CREATE PRIVATE.
  PUBLIC SECTION.
    CLASS-METHODS open
      IMPORTING iv_entity      TYPE char30
      RETURNING VALUE(rt_rows) TYPE string_table.
  PRIVATE SECTION.
    CLASS-METHODS check_model
      IMPORTING iv_entity TYPE char30.
ENDCLASS.

CLASS cl_lab_value_help IMPLEMENTATION.
  METHOD open.
    check_model( iv_entity ).
    rt_rows = cl_lab_entity=>rows( iv_entity ).
  ENDMETHOD.

  METHOD check_model.
    DATA(lt_value_helps) = cl_lab_entity=>value_helps( iv_entity ).
    LOOP AT lt_value_helps INTO DATA(ls_value_help).
      IF ls_value_help-entity = iv_entity.
        RAISE SHORTDUMP TYPE cx_lab_model_error.
      ENDIF.
    ENDLOOP.
  ENDMETHOD.
ENDCLASS.
