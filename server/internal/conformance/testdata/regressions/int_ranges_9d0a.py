import flowfile as ff
df = ff.from_dict({"e": []}, schema={"e": ff.UInt32})
df = df.select(ff.int_ranges(start=ff.col("e")))
