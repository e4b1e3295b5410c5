import flowfile as ff
df = ff.from_dict({"a": [0], "b": [[]]}, schema={"a": ff.Int64, "b": ff.List(ff.Float64)})
df = df.group_by("a").agg(out=ff.col("b"))
df = df.group_by("a").agg(out=ff.col("out").list.eval(ff.element().rank()))
