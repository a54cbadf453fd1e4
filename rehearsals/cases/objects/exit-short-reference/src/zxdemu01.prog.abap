* A reference of five characters or more starts with the project. Others have none.
CLEAR e_project.
IF i_reference IS NOT INITIAL.
  e_project = i_reference(5).
ENDIF.
