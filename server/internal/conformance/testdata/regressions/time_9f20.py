import flowfile as ff
df = ff.from_dict({"f": [5000000000]}, schema={"f": ff.UInt64})
df = df.select(ff.time(microsecond=ff.col("f")))
