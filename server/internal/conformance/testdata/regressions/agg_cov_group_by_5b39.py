import flowfile as ff
df = ff.from_dict({"a": [0], "d": [None], "e": [0.5]}, schema={"a": ff.Int64, "d": ff.Int64, "e": ff.Float64})
df = df.group_by("a").agg(out=ff.cov(ff.col("e"), ff.col("d")))
