import flowfile as ff
df = ff.from_dict({"e": [float("-inf")], "g": [5]}, schema={"e": ff.Float64, "g": ff.Int64})
df = df.select(ff.cov(ff.col("g"), ff.col("e")))
