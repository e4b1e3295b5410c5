import flowfile as ff
df = ff.from_dict({"len": [float("inf")]}, schema={"len": ff.Float64})
df = df.with_columns(out=ff.cov(ff.col("len"), 2))
