import flowfile as ff
df = ff.from_dict({"b": []}, schema={"b": ff.UInt64})
df = df.select(ff.repeat(ff.col("b").str.join(), 3))
