CLASS zcl_tm_freight DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_zone,
             country TYPE land1,
             per_kg  TYPE i,
           END OF ty_zone,
           ty_zones TYPE HASHED TABLE OF ty_zone WITH UNIQUE KEY country.
    CONSTANTS c_overseas_per_kg TYPE i VALUE 14.
    METHODS constructor IMPORTING it_zones TYPE ty_zones.
    METHODS charge
      IMPORTING iv_country       TYPE land1
                iv_kg            TYPE i
      RETURNING VALUE(rv_charge) TYPE i.
  PRIVATE SECTION.
    DATA mt_zones TYPE ty_zones.
ENDCLASS.

CLASS zcl_tm_freight IMPLEMENTATION.
  METHOD constructor.
    mt_zones = it_zones.
  ENDMETHOD.

  METHOD charge.
    DATA ls_zone TYPE ty_zone.
    DATA lv_per_kg TYPE i.

    READ TABLE mt_zones INTO ls_zone WITH TABLE KEY country = iv_country.
    IF sy-subrc = 0.
      lv_per_kg = ls_zone-per_kg.
    ELSE.
      lv_per_kg = c_overseas_per_kg.
    ENDIF.
    rv_charge = nmax( val1 = iv_kg val2 = 1 ) * lv_per_kg.
  ENDMETHOD.
ENDCLASS.
