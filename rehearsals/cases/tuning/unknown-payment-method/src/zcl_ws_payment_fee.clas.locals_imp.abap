CLASS lcl_rule DEFINITION FINAL.
  PUBLIC SECTION.
    METHODS constructor IMPORTING fixed TYPE i per_mille TYPE i.
    METHODS fee IMPORTING cents TYPE i RETURNING VALUE(result) TYPE i.
  PRIVATE SECTION.
    DATA: fixed TYPE i, per_mille TYPE i.
ENDCLASS.

CLASS lcl_rule IMPLEMENTATION.
  METHOD constructor.
    me->fixed = fixed.
    me->per_mille = per_mille.
  ENDMETHOD.

  METHOD fee.
    result = fixed + cents * per_mille / 1000.
  ENDMETHOD.
ENDCLASS.
