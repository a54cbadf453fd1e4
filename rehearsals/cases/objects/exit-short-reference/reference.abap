* A reference of five characters or more starts with the project. Others have none.
CLEAR e_project.
IF strlen( i_reference ) >= 5.
  e_project = i_reference(5).
ENDIF.
