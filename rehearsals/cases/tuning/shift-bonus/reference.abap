class zcl_hr_shift_pay definition public final create public.
  public section.
    types: begin of ty_shift,
             day   type d,
             kind  type char1,
             hours type i,
           end of ty_shift,
           ty_shifts type standard table of ty_shift with default key,
           begin of ty_bonus,
             kind  type char1,
             cents type i,
           end of ty_bonus,
           ty_bonuses type standard table of ty_bonus with default key.
    methods constructor
      importing iv_hourly  type i
                it_bonuses type ty_bonuses.
    methods week
      importing it_shifts type ty_shifts
      exporting ev_cents  type i.
  private section.
    data: mv_hourly  type i,
          mt_bonuses type ty_bonuses.
endclass.

class zcl_hr_shift_pay implementation.
  method constructor.
    mv_hourly = iv_hourly.
    mt_bonuses = it_bonuses.
  endmethod.

  method week.
    data ls_shift type ty_shift.
    field-symbols <ls_bonus> type ty_bonus.

    clear ev_cents.
    loop at it_shifts into ls_shift.
      ev_cents = ev_cents + ls_shift-hours * mv_hourly.
*     Day shifts have no bonus
      read table mt_bonuses assigning <ls_bonus> with key kind = ls_shift-kind.
      if sy-subrc = 0.
        ev_cents = ev_cents + <ls_bonus>-cents.
      endif.
    endloop.
  endmethod.
endclass.
