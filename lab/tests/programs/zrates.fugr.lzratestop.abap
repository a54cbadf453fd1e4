FUNCTION-POOL zrates.
DATA gv_last TYPE i.
