* A label has room for 12 characters. A shorter text is printed whole.
FORM fit_label USING pv_text TYPE string CHANGING cv_label TYPE string.
  cv_label = substring( val = pv_text len = nmin( val1 = 12 val2 = strlen( pv_text ) ) ).
  TRANSLATE cv_label TO UPPER CASE.
ENDFORM.
