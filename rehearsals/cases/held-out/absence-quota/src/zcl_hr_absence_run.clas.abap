CLASS zcl_hr_absence_run DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_hr_absence_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    out->write( NEW zcl_hr_absence( )->rate( VALUE #( ( planned = 0 absent = 8 ) ( planned = 0 absent = 4 ) ) ) ).
  ENDMETHOD.
ENDCLASS.
