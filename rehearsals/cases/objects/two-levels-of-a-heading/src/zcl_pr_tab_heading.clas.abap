CLASS zcl_pr_tab_heading DEFINITION PUBLIC INHERITING FROM zcl_pr_heading FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS text REDEFINITION.
ENDCLASS.

CLASS zcl_pr_tab_heading IMPLEMENTATION.
  METHOD text.
    " At most 8 characters fit on a tab.
    DATA(heading) = super->text( title ).
    result = heading(8).
  ENDMETHOD.
ENDCLASS.
