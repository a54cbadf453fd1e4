CLASS ltc_oracle DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS absence FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_oracle IMPLEMENTATION.
  METHOD absence.
    DATA lv_hours TYPE i.
    DATA(lt_cells) = VALUE string_table( ( `4` ) ( `VAC` ) ( `6` ) ).
    PERFORM sum_hours IN PROGRAM zhr_hours USING lt_cells CHANGING lv_hours.
    cl_abap_unit_assert=>assert_equals( act = lv_hours exp = 10 ).
  ENDMETHOD.
ENDCLASS.
