import flowfile as ff
df = ff.from_dict({"a.b": []}, schema={"a.b": ff.UInt32})
df = df.select(ff.cov(ff.col("a.b"), 1))
