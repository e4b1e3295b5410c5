import flowfile as ff
df = ff.from_dict({"d": [None]}, schema={"d": ff.Float64})
df = df.group_by("d").agg(out=ff.cov(ff.col("d"), ff.col("d")))
