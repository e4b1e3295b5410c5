import polars as pl
a = pl.col("a")
df = pl.LazyFrame({"a":["5 Jan 2024","5 January 2024"],"y":["01/02/69","01/02/70"]})
df = df.select(a.str.to_date("%d %B %Y"),b=a.str.to_date("%d %b %Y",strict=False),y=pl.col("y").str.to_date("%d/%m/%y"))
