CLASS zcl_is_meter DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_reading,
             month      TYPE numc2,
             watt_hours TYPE i,
           END OF ty_reading,
           ty_readings TYPE STANDARD TABLE OF ty_reading WITH DEFAULT KEY.
    CLASS-METHODS monthly_kwh
      IMPORTING it_readings   TYPE ty_readings
      RETURNING VALUE(rv_kwh) TYPE i.
ENDCLASS.

CLASS zcl_is_meter IMPLEMENTATION.
  METHOD monthly_kwh.
    DATA: lv_sum     TYPE int8,
          ls_reading TYPE ty_reading.

    CHECK it_readings IS NOT INITIAL.
    LOOP AT it_readings INTO ls_reading.
      lv_sum = lv_sum + ls_reading-watt_hours.
    ENDLOOP.
    rv_kwh = lv_sum / lines( it_readings ) / 1000.
  ENDMETHOD.
ENDCLASS.
