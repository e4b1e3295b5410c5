import flowfile as ff
df = ff.from_dict({"c": [-2.5, float("inf")]}, schema={"c": ff.Float64})
df = df.reverse()
df = df.select(ff.col("c").ewm_mean(half_life=2.0))
