import flowfile as ff
df = ff.from_dict({"c": [7, -3, None]}, schema={"c": ff.Int32})
df = df.select(ff.col("c").qcut([0.3]))
