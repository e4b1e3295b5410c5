import flowfile as ff
df = ff.from_dict({"e": []}, schema={"e": ff.UInt16})
df = df.select(ff.duration(weeks=ff.col("e")))
