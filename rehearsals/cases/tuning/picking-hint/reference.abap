CLASS zcl_wm_pick_list DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_hint,
             material TYPE char10,
             text     TYPE string,
           END OF ty_hint,
           ty_hints TYPE SORTED TABLE OF ty_hint WITH UNIQUE KEY material,
           BEGIN OF ty_pick,
             material TYPE char10,
             bin      TYPE char10,
             hint     TYPE string,
           END OF ty_pick,
           ty_picks     TYPE STANDARD TABLE OF ty_pick WITH EMPTY KEY,
           ty_materials TYPE STANDARD TABLE OF char10 WITH EMPTY KEY.
    METHODS constructor
      IMPORTING stock TYPE REF TO zif_wm_stock
                hints TYPE ty_hints.
    METHODS build
      IMPORTING materials     TYPE ty_materials
      RETURNING VALUE(result) TYPE ty_picks.
  PRIVATE SECTION.
    DATA stock TYPE REF TO zif_wm_stock.
    DATA hints TYPE ty_hints.
    METHODS pick
      IMPORTING material      TYPE char10
      RETURNING VALUE(result) TYPE ty_pick.
ENDCLASS.

CLASS zcl_wm_pick_list IMPLEMENTATION.
  METHOD constructor.
    me->stock = stock.
    me->hints = hints.
  ENDMETHOD.

  METHOD build.
    LOOP AT materials INTO DATA(material).
      APPEND pick( material ) TO result.
    ENDLOOP.
    SORT result BY bin.
  ENDMETHOD.

  METHOD pick.
    result = VALUE #( material = material
                      bin      = stock->bin_of( material )
                      hint     = VALUE #( hints[ material = material ]-text OPTIONAL ) ).
  ENDMETHOD.
ENDCLASS.
