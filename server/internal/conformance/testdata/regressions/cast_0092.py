import flowfile as ff
df = ff.from_dict({"c": ["ab"]}, schema={"c": ff.String})
df = df.select(ff.col("c").cast(ff.List(ff.Float64)))
