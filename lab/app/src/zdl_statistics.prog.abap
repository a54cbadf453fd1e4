* Lists how many units a customer has ordered, and their average per priced order.
REPORT zdl_statistics.

PARAMETERS p_cust TYPE zdl_order-customer_id DEFAULT 'C100'.

DATA: gv_orders  TYPE i,
      gv_units   TYPE i,
      gv_average TYPE i.

START-OF-SELECTION.
  SELECT SUM( quantity ) FROM zdl_order INTO gv_units WHERE customer_id = p_cust.
  SELECT COUNT(*) FROM zdl_order INTO gv_orders WHERE customer_id = p_cust AND total > 0.
  PERFORM average_units USING gv_units gv_orders CHANGING gv_average.
  WRITE: gv_units, gv_average.

* Returns 0 if there are no orders.
FORM average_units USING iv_units TYPE i iv_orders TYPE i CHANGING cv_average TYPE i.
  cv_average = iv_units / iv_orders.
ENDFORM.
