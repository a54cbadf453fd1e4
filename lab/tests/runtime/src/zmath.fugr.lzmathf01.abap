FORM invert USING number TYPE i CHANGING result TYPE i.
  result = 1 / number.
ENDFORM.
