CLASS zcl_hr_badge DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_person,
             given  TYPE string,
             middle TYPE string,
             family TYPE string,
           END OF ty_person.
    CLASS-METHODS initials
      IMPORTING is_person          TYPE ty_person
      RETURNING VALUE(rv_initials) TYPE string.
  PRIVATE SECTION.
    CLASS-METHODS first_letter
      IMPORTING iv_word          TYPE string
      RETURNING VALUE(rv_letter) TYPE string.
ENDCLASS.

CLASS zcl_hr_badge IMPLEMENTATION.
  METHOD initials.
    rv_initials = first_letter( is_person-given )
               && first_letter( is_person-middle )
               && first_letter( is_person-family ).
  ENDMETHOD.

  METHOD first_letter.
    CHECK iv_word IS NOT INITIAL.
    rv_letter = iv_word(1).
    TRANSLATE rv_letter TO UPPER CASE.
  ENDMETHOD.
ENDCLASS.
