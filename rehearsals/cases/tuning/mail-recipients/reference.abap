CLASS zcl_wf_recipients DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES ty_users TYPE STANDARD TABLE OF syuname WITH EMPTY KEY.
    TYPES ty_user_set TYPE SORTED TABLE OF syuname WITH UNIQUE KEY table_line.
    CLASS-METHODS for_request
      IMPORTING requester     TYPE syuname
                approvers     TYPE ty_users
                watchers      TYPE ty_users
      RETURNING VALUE(result) TYPE ty_user_set.
ENDCLASS.

CLASS zcl_wf_recipients IMPLEMENTATION.
  METHOD for_request.
    LOOP AT approvers INTO DATA(approver).
      INSERT approver INTO TABLE result.
    ENDLOOP.
    LOOP AT watchers INTO DATA(watcher).
      INSERT watcher INTO TABLE result.
    ENDLOOP.
    DELETE TABLE result FROM requester.
  ENDMETHOD.
ENDCLASS.
