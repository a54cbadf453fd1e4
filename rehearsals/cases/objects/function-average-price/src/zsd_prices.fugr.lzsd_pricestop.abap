FUNCTION-POOL zsd_prices.
