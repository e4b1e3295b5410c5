import polars as pl
a = pl.col("a")
df = pl.LazyFrame({"a":["on 15/01/2024 x","115/01/2024","35/01/2024","31/02/2024 or 01/03/2024","no",None]})
df = df.select(a.str.to_date("%d/%m/%Y",exact=False,strict=False))
