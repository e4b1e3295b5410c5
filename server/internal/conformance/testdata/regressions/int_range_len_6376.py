import flowfile as ff
df = ff.from_dict({"g": []}, schema={"g": ff.List(ff.Int64)})
df = df.select(ff.int_range(ff.len(), step=-1))
