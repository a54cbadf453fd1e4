CLASS zcl_fi_due_list_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_fi_due_list_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( lines( zcl_fi_due_list=>open_items( VALUE #( ( due = '20260501' amount = 7 )
                                                             ( due = '20260415' amount = 3 ) ) ) ) ).
  ENDMETHOD.
ENDCLASS.
