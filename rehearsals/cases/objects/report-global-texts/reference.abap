REPORT zpp_status_list.

TYPES: BEGIN OF ty_text,
         status TYPE c LENGTH 4,
         text   TYPE c LENGTH 20,
       END OF ty_text.

DATA: gt_texts TYPE STANDARD TABLE OF ty_text,
      gv_text  TYPE char20.

PARAMETERS p_status TYPE char4.

START-OF-SELECTION.
  PERFORM load_texts.
  PERFORM status_text USING p_status CHANGING gv_text.
  WRITE gv_text.

FORM load_texts.
  DATA ls_text TYPE ty_text.
  REFRESH gt_texts.
  ls_text-status = 'REL'.
  ls_text-text = 'Released'.
  APPEND ls_text TO gt_texts.
  ls_text-status = 'TECO'.
  ls_text-text = 'Completed'.
  APPEND ls_text TO gt_texts.
ENDFORM.

FORM status_text USING pv_status TYPE char4 CHANGING cv_text TYPE char20.
  FIELD-SYMBOLS <ls_text> TYPE ty_text.
* A status without a text is shown as it is.
  cv_text = pv_status.
  READ TABLE gt_texts ASSIGNING <ls_text> WITH KEY status = pv_status.
  CHECK sy-subrc = 0.
  cv_text = <ls_text>-text.
ENDFORM.
