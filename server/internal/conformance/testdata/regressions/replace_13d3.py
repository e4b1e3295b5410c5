import flowfile as ff
df = ff.from_dict({"b": [[2, None, 2]]}, schema={"b": ff.List(ff.Int64)})
df = df.select(ff.col("b").replace([], [2]))
