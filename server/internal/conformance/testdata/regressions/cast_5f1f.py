import flowfile as ff
df = ff.from_dict({"b": [None]}, schema={"b": ff.UInt16})
df = df.select(ff.col("b").cast(ff.List(ff.Datetime)))
