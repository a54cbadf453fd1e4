CLASS zcl_le_expiry DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ts_item,
             posnr TYPE i,
             charg TYPE c LENGTH 10,
             vfdat TYPE d,
           END OF ts_item,
           tt_item TYPE STANDARD TABLE OF ts_item WITH DEFAULT KEY,
           BEGIN OF ts_batch,
             charg TYPE c LENGTH 10,
             vfdat TYPE d,
           END OF ts_batch,
           tt_batch TYPE SORTED TABLE OF ts_batch WITH UNIQUE KEY charg.
    METHODS constructor IMPORTING it_batches TYPE tt_batch.
    METHODS add_dates CHANGING ct_items TYPE tt_item.
  PRIVATE SECTION.
    DATA mt_batches TYPE tt_batch.
ENDCLASS.

CLASS zcl_le_expiry IMPLEMENTATION.
  METHOD constructor.
    mt_batches = it_batches.
  ENDMETHOD.

  METHOD add_dates.
    FIELD-SYMBOLS: <ls_item>  TYPE ts_item,
                   <ls_batch> TYPE ts_batch.

* Items without a batch are printed without a date
    LOOP AT ct_items ASSIGNING <ls_item>.
      UNASSIGN <ls_batch>.
      READ TABLE mt_batches ASSIGNING <ls_batch> WITH TABLE KEY charg = <ls_item>-charg.
      <ls_item>-vfdat = <ls_batch>-vfdat.
    ENDLOOP.
  ENDMETHOD.
ENDCLASS.
