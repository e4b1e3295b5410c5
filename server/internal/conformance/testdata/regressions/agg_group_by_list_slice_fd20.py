import flowfile as ff
df = ff.from_dict({"a": [0], "c": [["a"]], "e": [-3]}, schema={"a": ff.Int64, "c": ff.List(ff.String), "e": ff.Int32})
df = df.group_by("a").agg(out=ff.col("c").list.slice(-9, length=ff.col("e")))
