FUNCTION z_invert.
  PERFORM invert USING iv_number CHANGING ev_result.
ENDFUNCTION.
