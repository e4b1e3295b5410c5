import polars as pl
a = pl.col("a")
df = pl.concat([pl.LazyFrame({"k":[2,1],"x":[1,2]}),pl.LazyFrame({"y":[5,6],"k":[3,1]}),pl.LazyFrame({"k":[3],"z":["a"]})],how="align")
