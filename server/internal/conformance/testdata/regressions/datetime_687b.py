import flowfile as ff
df = ff.from_dict({"e": [250]}, schema={"e": ff.UInt16})
df = df.with_columns(out=ff.datetime(2024, 2, 28, minute=ff.col("e")))
