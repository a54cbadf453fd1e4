CLASS zcl_bc_version DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    DATA major TYPE i READ-ONLY.
    DATA minor TYPE i READ-ONLY.
    "! "7" is the same as "7.0".
    METHODS constructor IMPORTING text TYPE string.
ENDCLASS.

CLASS zcl_bc_version IMPLEMENTATION.
  METHOD constructor.
    SPLIT text AT '.' INTO TABLE DATA(parts).
    major = VALUE string( parts[ 1 ] OPTIONAL ).
    minor = VALUE string( parts[ 2 ] OPTIONAL ).
  ENDMETHOD.
ENDCLASS.
