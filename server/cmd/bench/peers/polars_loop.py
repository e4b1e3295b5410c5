"""Time each edit in one Polars process that rereads the files: polars_loop.py DATA EDITS."""

import json
import sys
import time

import polars as pl

data, edits = sys.argv[1], int(sys.argv[2])


def run(least, engine):
    return (
        pl.scan_csv(f"{data}/orders.csv")
        .filter(pl.col("quantity") > least)
        .join(pl.scan_csv(f"{data}/customers.csv"), on="customer_id")
        .group_by("city")
        .agg(total=pl.col("amount").sum())
        .collect(engine=engine)
    )


def timed(least, engine):
    start = time.perf_counter()
    result = run(least, engine)
    return {"seconds": time.perf_counter() - start, "totals": dict(result.rows())}


by_engine = [[timed(least, engine) for least in range(edits + 1)] for engine in ("in-memory", "streaming")]
print(json.dumps(min(by_engine, key=lambda runs: sum(run["seconds"] for run in runs[1:]))))
