CLASS zcl_fi_terms_setup DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.

CLASS zcl_fi_terms_setup IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA lt_rows TYPE STANDARD TABLE OF zfi_pay_terms WITH EMPTY KEY.
    lt_rows = VALUE #( ( terms = 'N014' days = 14 ) ( terms = 'N030' days = 30 ) ).
    INSERT zfi_pay_terms FROM TABLE @lt_rows.
  ENDMETHOD.
ENDCLASS.
