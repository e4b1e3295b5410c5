import flowfile as ff
df = ff.from_dict({"e": [11]}, schema={"e": ff.Int8})
df = df.select(ff.datetime(ff.col("e"), 2, 29, second=1234))
