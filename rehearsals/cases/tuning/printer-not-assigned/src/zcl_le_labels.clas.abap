class zcl_le_labels definition public final create public.
  public section.
    methods constructor importing iv_ship_point type zle_printer-ship_point.
    methods spool_name returning value(rv_name) type string.
  private section.
    data mv_ship_point type zle_printer-ship_point.
    methods device returning value(rv_device) type zle_printer-device.
endclass.

class zcl_le_labels implementation.
  method constructor.
    mv_ship_point = iv_ship_point.
  endmethod.

  method spool_name.
    rv_name = |LABEL_{ device( ) }|.
  endmethod.

  method device.
    select single device from zle_printer into rv_device where ship_point = mv_ship_point.
    if sy-subrc ne 0.
      message 'No label printer is assigned' type 'X'.
    endif.
  endmethod.
endclass.
