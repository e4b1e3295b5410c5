import flowfile as ff
df = ff.from_dict({"d": [2]}, schema={"d": ff.UInt16})
df = df.with_columns(out=ff.col("d").log(base=None))
