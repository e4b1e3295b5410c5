import polars as pl
a = pl.col("a")
df = pl.LazyFrame({"a":[1,2,3,4,None,10]})
df = df.select(q=a.qcut(3),l=a.qcut([.25,.5],left_closed=True))
