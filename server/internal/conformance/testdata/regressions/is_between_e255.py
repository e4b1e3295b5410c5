import flowfile as ff
df = ff.from_dict({"b": ["-0.35"], "c": [float("nan")]}, schema={"b": ff.Decimal(10, 2), "c": ff.Float32})
df = df.select(ff.col("b").is_between(ff.col("c"), None))
