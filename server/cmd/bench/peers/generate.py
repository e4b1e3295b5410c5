"""Write the benchmark's tables, the same for a given size: generate.py DIR ROWS."""

import sys
from pathlib import Path

import polars as pl

CUSTOMERS = 100_000
folder, rows = Path(sys.argv[1]), int(sys.argv[2])


def draw(seed, below):
    return (pl.col("id").hash(seed) % below).cast(pl.Int64)


def choose(seed, words):
    return draw(seed, len(words)).replace_strict(dict(enumerate(words)))


def numbered(count):
    return pl.select(id=pl.int_range(count))


tables = {
    "orders": numbered(rows).with_columns(
        customer_id=draw(1, CUSTOMERS),
        day=(draw(2, 1461) + 18628).cast(pl.Date),
        status=choose(3, ["paid", "paid", "open", "refunded", "cancelled"]),
        quantity=draw(4, 20) + 1,
        amount=draw(5, 100_000) / 100,
        sku=pl.format("SKU-{}", draw(6, 50_000)),
        note=pl.format(
            " {} {} ref {} ",
            choose(7, ["urgent", "regular", "gift", "repeat"]),
            choose(8, ["delivery", "pickup", "parcel"]),
            draw(9, 1_000_000),
        ),
    ),
    "customers": numbered(CUSTOMERS).select(
        customer_id="id",
        city=pl.format("City {}", draw(10, 200)),
        segment=choose(11, ["retail", "trade", "public"]),
    ),
}
for name, table in tables.items():
    table.write_csv(folder / f"{name}.csv")
    table.write_parquet(folder / f"{name}.parquet", compression="snappy")
