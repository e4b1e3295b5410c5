import flowfile as ff
df = ff.from_dict({"g": []}, schema={"g": ff.String})
df = df.select(ff.int_range(ff.len(), step=2))
