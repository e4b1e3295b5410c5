import flowfile as ff
df = ff.from_dict({"d": [200]}, schema={"d": ff.UInt8})
df = df.with_columns(out=ff.mean_horizontal("d", ff.col("d")))
