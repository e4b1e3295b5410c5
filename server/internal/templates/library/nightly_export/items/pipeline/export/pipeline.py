import flowfile as ff

orders = ff.read_database("f/nightly_export/database", table_name="orders")
customers = ff.read_database("f/nightly_export/database", table_name="customers")

# The database is asked for only these rows.
paid = orders.filter(ff.col("status") == "paid")
exported = paid.join(customers, left_on="customer_id", right_on="id", how="left")
# The old file stays until the whole run has succeeded.
exported.write_parquet("nightly_export.parquet")
