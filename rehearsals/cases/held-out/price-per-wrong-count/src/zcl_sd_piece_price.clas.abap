CLASS zcl_sd_piece_price DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES ty_amount TYPE p LENGTH 9 DECIMALS 2.
    CLASS-METHODS of_kept_pieces
      IMPORTING amount        TYPE ty_amount
                delivered     TYPE i
                returned      TYPE i
      RETURNING VALUE(result) TYPE ty_amount.
ENDCLASS.

CLASS zcl_sd_piece_price IMPLEMENTATION.
  METHOD of_kept_pieces.
    DATA(kept) = delivered - returned.
    IF kept <= 0.
      RETURN.
    ENDIF.
    result = amount / returned.
  ENDMETHOD.
ENDCLASS.
