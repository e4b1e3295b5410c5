import flowfile as ff
df = ff.from_dict({"a": [], "d": []}, schema={"a": ff.Int64, "d": ff.Float64})
df = df.filter(ff.col("d").is_in(ff.col("a")))
