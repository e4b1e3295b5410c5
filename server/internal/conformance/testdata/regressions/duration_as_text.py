import polars as pl
from datetime import date, timedelta
a = pl.col("a")
df = pl.LazyFrame({"a":[timedelta(0),timedelta(days=-1,seconds=5),timedelta(days=14,hours=1,seconds=10,microseconds=1500),timedelta(seconds=20),timedelta(days=2),None]})
df = df.select(a.dt.to_string())
