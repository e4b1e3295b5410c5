"""The benchmark's jobs as one would write them in PySpark: spark_jobs.py ADDRESS JOB DATA FORMAT OUTPUT."""

import sys

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

address, job, data, form, output = sys.argv[1:]
spark = SparkSession.builder.remote(address).getOrCreate()

SCHEMAS = {
    "orders": "id LONG, customer_id LONG, day DATE, status STRING, quantity LONG, amount DOUBLE, sku STRING, note STRING",
    "customers": "customer_id LONG, city STRING, segment STRING",
}


def read(table):
    path = f"{data}/{table}.{form}"
    if form == "csv":
        return spark.read.csv(path, header=True, schema=SCHEMAS[table])
    return spark.read.parquet(path)


def aggregate():
    paid = read("orders").filter(F.col("status") == "paid").join(read("customers"), "customer_id")
    total = F.sum(F.col("quantity") * F.col("amount")).alias("total")
    return paid.groupBy("city").agg(total, F.count("*").alias("orders")).orderBy("city")


def window():
    so_far = Window.partitionBy("customer_id").orderBy("id").rowsBetween(Window.unboundedPreceding, 0)
    return read("orders").withColumn("running", F.sum("amount").over(so_far))


def strings():
    return read("orders").withColumns(
        {
            "clean": F.upper(F.trim("note")),
            "ref": F.regexp_extract("note", r"ref (\d+)", 1),
            "sku": F.replace("sku", F.lit("SKU"), F.lit("ITEM")),
        }
    )


{"filter, join, group": aggregate, "window": window, "strings": strings}[job]().write.parquet(output, compression="snappy")
spark.stop()
