import flowfile as ff
df = ff.from_dict({"a": [1]}, schema={"a": ff.Int64})
df = df.select(ff.col("a").cast(ff.List(ff.Date)))
