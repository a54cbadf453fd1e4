CLASS zcl_mm_units DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS class_constructor.
    CLASS-METHODS is_known IMPORTING unit TYPE meins RETURNING VALUE(result) TYPE abap_bool.
  PRIVATE SECTION.
    TYPES ty_units TYPE STANDARD TABLE OF meins WITH EMPTY KEY.
    CLASS-DATA known TYPE SORTED TABLE OF meins WITH UNIQUE KEY table_line.
ENDCLASS.

CLASS zcl_mm_units IMPLEMENTATION.
  METHOD class_constructor.
    DATA(for_sales) = VALUE ty_units( ( 'ST' ) ( 'PAL' ) ).
    DATA(for_stock) = VALUE ty_units( ( 'ST' ) ( 'KG' ) ).
    INSERT LINES OF for_sales INTO TABLE known.
    INSERT LINES OF for_stock INTO TABLE known.
  ENDMETHOD.

  METHOD is_known.
    result = xsdbool( line_exists( known[ table_line = unit ] ) ).
  ENDMETHOD.
ENDCLASS.
