import flowfile as ff
df = ff.from_dict({"a": [True], "b": [[True]]}, schema={"a": ff.Boolean, "b": ff.List(ff.Boolean)})
df = df.group_by("a").agg(out=ff.col("b"))
df = df.rename({"a": "out", "out": "a"})
df = df.with_columns(out=ff.col("a").list.diff())
