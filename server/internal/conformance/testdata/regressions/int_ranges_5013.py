import flowfile as ff
df = ff.from_dict({"c0": []}, schema={"c0": ff.UInt64})
df = df.select(ff.int_ranges(start=ff.col("c0")))
