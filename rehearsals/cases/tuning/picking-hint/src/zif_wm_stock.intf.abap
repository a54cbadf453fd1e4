INTERFACE zif_wm_stock PUBLIC.
  METHODS bin_of
    IMPORTING material      TYPE char10
    RETURNING VALUE(result) TYPE char10.
ENDINTERFACE.
