INTERFACE zif_le_directory PUBLIC.
  "! The result is not bound where no carrier serves the country.
  METHODS carrier_for IMPORTING country TYPE land1 RETURNING VALUE(result) TYPE REF TO zcl_le_carrier.
ENDINTERFACE.
