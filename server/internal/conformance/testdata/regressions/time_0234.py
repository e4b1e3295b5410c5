import flowfile as ff
df = ff.from_dict({"g": [float("-inf")]}, schema={"g": ff.Float64})
df = df.with_columns(out=ff.time(microsecond=ff.col("g")))
