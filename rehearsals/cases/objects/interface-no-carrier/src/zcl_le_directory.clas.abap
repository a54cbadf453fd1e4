CLASS zcl_le_directory DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES zif_le_directory.
ENDCLASS.

CLASS zcl_le_directory IMPLEMENTATION.
  METHOD zif_le_directory~carrier_for.
    MODIFY zle_lookup FROM @( VALUE #( country = country ) ).
    IF country = 'DE'.
      result = NEW #( ).
    ENDIF.
  ENDMETHOD.
ENDCLASS.
