import flowfile as ff
df = ff.from_dict({"b": [[None], [3, 1, 2]]}, schema={"b": ff.List(ff.Int64)})
df = df.select(ff.col("b").top_k(k=1))
