REPORT zfi_oldest_item.

PARAMETERS p_kunnr TYPE char10.

CLASS lcl_ledger DEFINITION FINAL.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_item,
             kunnr TYPE char10,
             due   TYPE d,
           END OF ty_item,
           ty_items TYPE SORTED TABLE OF ty_item WITH NON-UNIQUE KEY kunnr due.
    METHODS constructor IMPORTING items TYPE ty_items.
    "! The date is initial for a customer with no open item.
    METHODS oldest IMPORTING kunnr TYPE char10 RETURNING VALUE(result) TYPE d.
  PRIVATE SECTION.
    DATA items TYPE ty_items.
ENDCLASS.

CLASS lcl_ledger IMPLEMENTATION.
  METHOD constructor.
    me->items = items.
  ENDMETHOD.

  METHOD oldest.
    result = VALUE #( items[ kunnr = kunnr ]-due OPTIONAL ).
  ENDMETHOD.
ENDCLASS.

START-OF-SELECTION.
  DATA gv_due TYPE d.
  PERFORM oldest_due USING p_kunnr CHANGING gv_due.
  WRITE gv_due.

FORM oldest_due USING pv_kunnr TYPE char10 CHANGING cv_due TYPE d.
  DATA(ledger) = NEW lcl_ledger( VALUE #( ( kunnr = '100' due = '20260105' ) ( kunnr = '100' due = '20260301' ) ) ).
  cv_due = ledger->oldest( pv_kunnr ).
ENDFORM.
