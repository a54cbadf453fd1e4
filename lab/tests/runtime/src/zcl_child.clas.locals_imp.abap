CLASS lcl_named DEFINITION INHERITING FROM zcl_base.
  PUBLIC SECTION.
    INTERFACES lif_named.
    METHODS constructor IMPORTING number TYPE i.
ENDCLASS.

CLASS lcl_named IMPLEMENTATION.
  METHOD constructor.
    super->constructor( ).
    count = number.
  ENDMETHOD.

  METHOD lif_named~name.
    result = |local { count }|.
  ENDMETHOD.
ENDCLASS.
