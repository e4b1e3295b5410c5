import flowfile as ff
df = ff.from_dict({"d": [0.0]}, schema={"d": ff.Float64})
df = df.select((ff.coalesce("d") == ff.lit("x").str.splitn(" ", 1)))
