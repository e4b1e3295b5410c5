import polars as pl
a = pl.col("a")
df = pl.LazyFrame({"a":[1,2,4,8,16]})
df = df.select(m=a.rolling_mean(3,weights=[1,2,3],min_samples=1,center=True),s=a.rolling_sum(2,[.5,2]))
