import flowfile as ff
df = ff.from_dict({"a": [None], "c": [["b", "a", "b"]], "d": [None]}, schema={"a": ff.Int64, "c": ff.List(ff.String), "d": ff.UInt32})
df = df.group_by("a").agg(out=ff.col("c").list.head(n=ff.col("d")))
