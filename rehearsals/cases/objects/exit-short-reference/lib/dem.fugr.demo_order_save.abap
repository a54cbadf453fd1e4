FUNCTION demo_order_save.
*"----------------------------------------------------------------------
*"*"Local Interface:
*"  IMPORTING
*"     VALUE(I_REFERENCE) TYPE  STRING
*"  EXPORTING
*"     VALUE(E_PROJECT) TYPE  STRING
*"----------------------------------------------------------------------
  CALL FUNCTION 'EXIT_SAPLDEM_001' EXPORTING i_reference = i_reference IMPORTING e_project = e_project.
  COMMIT WORK.
ENDFUNCTION.
