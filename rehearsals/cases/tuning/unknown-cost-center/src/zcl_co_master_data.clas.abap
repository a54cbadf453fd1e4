CLASS zcl_co_master_data DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS manager_of
      IMPORTING  iv_cost_center TYPE char10
      EXPORTING  ev_manager     TYPE syuname
      EXCEPTIONS not_found.
ENDCLASS.

CLASS zcl_co_master_data IMPLEMENTATION.
  METHOD manager_of.
    CASE iv_cost_center(2).
      WHEN '10'.
        ev_manager = 'HEAD_ADMIN'.
      WHEN '20'.
        ev_manager = 'HEAD_SALES'.
      WHEN OTHERS.
        RAISE not_found.
    ENDCASE.
  ENDMETHOD.
ENDCLASS.
