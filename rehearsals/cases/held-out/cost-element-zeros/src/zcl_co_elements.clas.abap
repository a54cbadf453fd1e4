CLASS zcl_co_elements DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS add IMPORTING iv_element TYPE char10 iv_budget TYPE i.
    METHODS budget IMPORTING iv_element TYPE char10 RETURNING VALUE(rv_budget) TYPE i.
  PRIVATE SECTION.
    TYPES: BEGIN OF ty_element,
             element TYPE char10,
             budget  TYPE i,
           END OF ty_element.
    DATA mt_elements TYPE HASHED TABLE OF ty_element WITH UNIQUE KEY element.
ENDCLASS.

CLASS zcl_co_elements IMPLEMENTATION.
  METHOD add.
    DATA lv_padded TYPE numc10.
    lv_padded = iv_element.
    INSERT VALUE #( element = lv_padded budget = iv_budget ) INTO TABLE mt_elements.
  ENDMETHOD.

  METHOD budget.
    IF iv_element IS INITIAL.
      RETURN.
    ENDIF.
    READ TABLE mt_elements ASSIGNING FIELD-SYMBOL(<ls_element>) WITH TABLE KEY element = iv_element.
    rv_budget = <ls_element>-budget.
  ENDMETHOD.
ENDCLASS.
