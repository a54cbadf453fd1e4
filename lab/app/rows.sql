-- The rows that a new lab starts with. ZDL_RATE lacks currency XYZ on purpose.

INSERT INTO zdl_customer (client, customer_id, name, city) VALUES
  ('001', 'C100', 'Harbour Bakery', 'Hamburg'),
  ('001', 'C200', 'Corner Cafe', 'Lisbon'),
  ('001', 'C300', 'Island Hotel', 'Valletta');

INSERT INTO zdl_rate (client, currency, rate) VALUES
  ('001', 'EUR', 1),
  ('001', 'USD', 0.9),
  ('001', 'GBP', 1.15);

INSERT INTO zdl_order (client, order_id, customer_id, product, quantity, unit_price, currency, total) VALUES
  ('001', '1001', 'C100', 'Bread baskets', 50, 12.00, 'EUR', 0),
  ('001', '1002', 'C200', 'Milk jugs', 5, 8.50, 'EUR', 0),
  ('001', '1003', 'C300', 'Serving trays', 20, 15.00, 'XYZ', 0);
