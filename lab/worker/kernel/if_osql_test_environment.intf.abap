"! Test doubles for database tables.
INTERFACE if_osql_test_environment PUBLIC.
  TYPES ty_t_sobjnames TYPE STANDARD TABLE OF char30 WITH DEFAULT KEY.
  METHODS insert_test_data IMPORTING i_data TYPE ANY TABLE.
  METHODS clear_doubles.
  METHODS destroy.
ENDINTERFACE.
