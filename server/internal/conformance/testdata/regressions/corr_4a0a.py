import flowfile as ff
df = ff.from_dict({"a": [True], "e": [-0.25]}, schema={"a": ff.Boolean, "e": ff.Float32})
df = df.with_columns(out=ff.corr(ff.col("a"), ff.col("e")))
