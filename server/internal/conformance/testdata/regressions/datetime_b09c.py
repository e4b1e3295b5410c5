import flowfile as ff
df = ff.from_dict({"a": [None], "q\"uo'te": [float("nan")]}, schema={"a": ff.Int64, "q\"uo'te": ff.Float64})
df = df.select(ff.datetime(2024, ff.col("a"), 1, microsecond=ff.col("q\"uo'te")))
