import polars as pl
a = pl.col("a")
df = pl.LazyFrame({"a":[[1,2,4],[],None],"b":[3,1,2]})
df = df.select(m=a*2,d=1/a,n=a+pl.col("b"),x=a-pl.col("b").mean(),f=a//2,g=a.list.diff(null_behavior="drop"))
