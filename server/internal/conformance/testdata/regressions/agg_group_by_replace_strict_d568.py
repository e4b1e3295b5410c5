import flowfile as ff
df = ff.from_dict({"a": [1], "c": [200], "d": [None]}, schema={"a": ff.Int64, "c": ff.UInt8, "d": ff.List(ff.Boolean)})
df = df.group_by("a").agg(out=ff.col("d").replace_strict([], new=1.5, default=ff.col("c")))
