CLASS zcl_ws_voucher DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS issue IMPORTING code TYPE string cents TYPE i.
    METHODS value_of
      IMPORTING code          TYPE string
      RETURNING VALUE(result) TYPE i.
  PRIVATE SECTION.
    TYPES: BEGIN OF ty_voucher,
             code  TYPE string,
             cents TYPE i,
           END OF ty_voucher.
    DATA vouchers TYPE HASHED TABLE OF ty_voucher WITH UNIQUE KEY code.
ENDCLASS.

CLASS zcl_ws_voucher IMPLEMENTATION.
  METHOD issue.
    INSERT VALUE #( code = to_upper( code ) cents = cents ) INTO TABLE vouchers.
  ENDMETHOD.

  METHOD value_of.
    result = VALUE #( vouchers[ code = to_upper( code ) ]-cents OPTIONAL ).
  ENDMETHOD.
ENDCLASS.
