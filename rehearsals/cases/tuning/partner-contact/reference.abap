CLASS zcl_sd_partners DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_partner,
             role   TYPE char2,
             number TYPE char10,
           END OF ty_partner.
    METHODS add IMPORTING is_partner TYPE ty_partner.
    METHODS contact RETURNING VALUE(rv_number) TYPE char10.
  PRIVATE SECTION.
    DATA mt_partners TYPE STANDARD TABLE OF ty_partner WITH DEFAULT KEY.
ENDCLASS.

CLASS zcl_sd_partners IMPLEMENTATION.
  METHOD add.
    DELETE mt_partners WHERE role = is_partner-role.
    APPEND is_partner TO mt_partners.
  ENDMETHOD.

  METHOD contact.
    DATA lr_partner TYPE REF TO ty_partner.

    READ TABLE mt_partners REFERENCE INTO lr_partner WITH KEY role = 'CP'.
    IF sy-subrc = 0.
      rv_number = lr_partner->number.
    ENDIF.
  ENDMETHOD.
ENDCLASS.
