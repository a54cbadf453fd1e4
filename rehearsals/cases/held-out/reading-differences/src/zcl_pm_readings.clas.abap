CLASS zcl_pm_readings DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES ty_values TYPE STANDARD TABLE OF i WITH EMPTY KEY.
    "! The change between each two neighbouring readings.
    CLASS-METHODS changes IMPORTING readings TYPE ty_values RETURNING VALUE(result) TYPE ty_values.
ENDCLASS.

CLASS zcl_pm_readings IMPLEMENTATION.
  METHOD changes.
    DATA(position) = 1.
    WHILE position <= lines( readings ).
      APPEND readings[ position + 1 ] - readings[ position ] TO result.
      position = position + 1.
    ENDWHILE.
  ENDMETHOD.
ENDCLASS.
