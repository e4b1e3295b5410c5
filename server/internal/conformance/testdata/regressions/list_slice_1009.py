import flowfile as ff
df = ff.from_dict({"b": [None, None], "a_right": [None, None]}, schema={"b": ff.List(ff.String), "a_right": ff.Int64})
df = df.with_columns(out=ff.col("b").list.slice(4, length=ff.col("a_right")))
