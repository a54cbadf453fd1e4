CLASS zcl_tv_drafts DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_draft,
             uuid   TYPE sysuuid_x16,
             status TYPE char1,
           END OF ty_draft,
           ty_drafts TYPE HASHED TABLE OF ty_draft WITH UNIQUE KEY uuid.
    CLASS-METHODS status_of
      IMPORTING uuid          TYPE sysuuid_x16
                drafts        TYPE ty_drafts
      RETURNING VALUE(result) TYPE char1
      RAISING   zcx_tv_unknown_draft.
ENDCLASS.

CLASS zcl_tv_drafts IMPLEMENTATION.
  METHOD status_of.
    IF uuid IS INITIAL OR NOT line_exists( drafts[ uuid = uuid ] ).
      RAISE EXCEPTION TYPE zcx_tv_unknown_draft.
    ENDIF.
    result = drafts[ uuid = uuid ]-status.
  ENDMETHOD.
ENDCLASS.
