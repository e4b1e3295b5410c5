import flowfile as ff
df = ff.from_dict({"b": []}, schema={"b": ff.UInt32})
df = df.select(ff.col("b").dot(None))
