import flowfile as ff
df = ff.from_dict({"b": [1234.5678, 2.5]}, schema={"b": ff.Float64})
df = df.select(ff.col("b").cosh().ewm_mean(span=3))
