import flowfile as ff
df = ff.from_dict({"a": [None, None]}, schema={"a": ff.Int64})
df = df.select(ff.lit(["a"]).list.slice(ff.col("a")))
