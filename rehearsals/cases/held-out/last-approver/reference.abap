CLASS zcl_wf_steps DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    "! The role that signs last.
    CLASS-METHODS final_role IMPORTING it_roles TYPE string_table RETURNING VALUE(rv_role) TYPE string.
ENDCLASS.

CLASS zcl_wf_steps IMPLEMENTATION.
  METHOD final_role.
    IF it_roles IS INITIAL.
      RETURN.
    ENDIF.
    DATA(lv_last) = lines( it_roles ).
    rv_role = it_roles[ lv_last ].
  ENDMETHOD.
ENDCLASS.
