import polars as pl
a = pl.col("a")
df = pl.LazyFrame({"a":[None,"x","2024-01-05","05/01/2024"],"b":["05/01/24","2024-01-05","06.01.2024",None]})
df = df.select(pl.all().str.to_date(strict=False))
