CLASS zcl_pp_load DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS peak
      IMPORTING iv_line           TYPE zpp_machine-line
      RETURNING VALUE(rv_percent) TYPE i.
ENDCLASS.

CLASS zcl_pp_load IMPLEMENTATION.
  METHOD peak.
    DATA: lt_machines TYPE STANDARD TABLE OF zpp_machine,
          ls_machine  TYPE zpp_machine,
          lv_percent  TYPE i.

    SELECT * FROM zpp_machine INTO TABLE lt_machines WHERE line = iv_line ORDER BY machine.
    " Machines that are shut down have no capacity, and are left out.
    LOOP AT lt_machines INTO ls_machine WHERE capacity <> 0.
      lv_percent = ls_machine-planned * 100 / ls_machine-capacity.
      IF lv_percent > rv_percent.
        rv_percent = lv_percent.
      ENDIF.
    ENDLOOP.
  ENDMETHOD.
ENDCLASS.
