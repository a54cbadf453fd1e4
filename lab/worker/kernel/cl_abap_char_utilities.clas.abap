"! Characters that a literal cannot hold, and facts about how characters are stored.
CLASS cl_abap_char_utilities DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES ty_character TYPE c LENGTH 1.
    TYPES ty_two_characters TYPE c LENGTH 2.
    CONSTANTS newline TYPE ty_character VALUE %_newline.
    CONSTANTS cr_lf TYPE ty_two_characters VALUE %_cr_lf.
    CONSTANTS horizontal_tab TYPE ty_character VALUE %_horizontal_tab.
    CONSTANTS vertical_tab TYPE ty_character VALUE %_vertical_tab.
    CONSTANTS form_feed TYPE ty_character VALUE %_formfeed.
    CONSTANTS backspace TYPE ty_character VALUE %_backspace.
    CONSTANTS charsize TYPE i VALUE 2.
    CONSTANTS endian TYPE ty_character VALUE 'L'.
    CONSTANTS byte_order_mark_little TYPE x LENGTH 2 VALUE 'FFFE'.
    CONSTANTS byte_order_mark_big TYPE x LENGTH 2 VALUE 'FEFF'.
    CONSTANTS byte_order_mark_utf8 TYPE x LENGTH 3 VALUE 'EFBBBF'.
    CLASS-DATA minchar TYPE ty_character READ-ONLY.
    CLASS-DATA maxchar TYPE ty_character READ-ONLY.
    CLASS-METHODS class_constructor.
    CLASS-METHODS get_simple_spaces_for_cur_cp RETURNING VALUE(s_str) TYPE string.
ENDCLASS.

CLASS cl_abap_char_utilities IMPLEMENTATION.
  METHOD class_constructor.
    WRITE '@KERNEL cl_abap_char_utilities.minchar.set(String.fromCharCode(0));'.
    WRITE '@KERNEL cl_abap_char_utilities.maxchar.set(String.fromCharCode(0xfffd));'.
  ENDMETHOD.

  METHOD get_simple_spaces_for_cur_cp.
    s_str = | \t{ vertical_tab }\n\r{ form_feed }|.
  ENDMETHOD.
ENDCLASS.
