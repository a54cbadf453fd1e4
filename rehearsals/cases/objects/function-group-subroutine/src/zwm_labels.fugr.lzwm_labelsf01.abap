* A label has room for 12 characters. A shorter text is printed whole.
FORM fit_label USING pv_text TYPE string CHANGING cv_label TYPE string.
  cv_label = pv_text(12).
  TRANSLATE cv_label TO UPPER CASE.
ENDFORM.
