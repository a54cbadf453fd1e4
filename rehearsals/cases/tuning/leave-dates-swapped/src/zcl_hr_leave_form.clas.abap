CLASS zcl_hr_leave_form DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_hr_leave_form IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( NEW zcl_hr_leave( 28 )->remaining_after( VALUE #( begda = '20260803' endda = '20260807' ) ) ).
  ENDMETHOD.
ENDCLASS.
