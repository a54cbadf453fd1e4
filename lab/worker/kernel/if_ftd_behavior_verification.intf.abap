"! Asserts how often a double was called.
INTERFACE if_ftd_behavior_verification PUBLIC.
  METHODS is_called_times
    IMPORTING times TYPE i.
  METHODS is_called_once.
  METHODS is_never_called.
ENDINTERFACE.
