# Shop
# Sales by city
import flowfile as ff

# The year to load
year = ff.param("year", ff.Int64, 2024)

# --- Loading ---
# Flowfile node 1 (read): uses Orders ${year}.csv, since /home/dev1/Orders ${year}.csv is not within reach
# Flowfile node 1 (read): left out the settings that Headrace does not know: new_option
orders = ff.read_csv(f"Orders {year}.csv", separator=";")

orders_passed, orders_failed = orders.filter_split(flowfile_formula='[status] = "paid"')

orders_by_city = (
    orders_passed
    .group_by("city").agg(ff.col("amount").sum().alias("total"))
    .sort("total", descending=True, description="Largest first,\nthen the rest")
)

orders_by_city.write_excel("out/cities.xlsx", worksheet="Cities")

# Flowfile node 6 (polars_code, "unpaid"): stays a code step, which needs Python, since "lambda" is not part of FlowFrame
unpaid = orders_failed.polars_code(
    "output_df = input_df.with_columns(pl.col('id').map_elements(lambda v: v))",
)

# unpaid: Add to the log
# Flowfile node 7 (output, "Add to the log"): not converted, as write_mode "append" is not supported; it is left out, and saves nothing

# Flowfile node 9 (rest_api_reader): needs the resource f/flowfile/rates, for the API's base address and its bearer credentials
rates = ff.read_api(
    "https://api.example.com/rates",
    connection_name="f/flowfile/rates",
    params={"year": f"{year}"},
    pagination={"page_size": 50, "pagination_type": "page"},
)

# Flowfile node 10 (cloud_storage_writer): needs the resource f/flowfile/lake, for the bucket's address and keys
ff.write_to_cloud_storage(
    rates,
    "s3://lake/rates.csv",
    connection_name="f/flowfile/lake",
    file_format="csv",
    delimiter=",",
)

# Flowfile node 8 (database_reader): needs the resource f/flowfile/crm, for the mysql database crm on db.example.com
customers = ff.read_database("f/flowfile/crm", table_name="customers")

# Flowfile node 11 (train_model, "Churn"): not converted, as Headrace lacks model training; the steps after it wait until its code is filled in
churn = customers.polars_code(..., description="Not converted: train_model. Churn")

# Flowfile node 12 (database_writer): needs the resource f/flowfile/warehouse, for the database connection "warehouse"
churn.write_database("f/flowfile/warehouse", "churn", if_exists="replace")
result = orders_by_city
