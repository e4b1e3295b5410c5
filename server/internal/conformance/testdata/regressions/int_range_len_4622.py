import flowfile as ff
df = ff.from_dict({"a_right": []}, schema={"a_right": ff.List(ff.String)})
df = df.select(ff.int_range(ff.len(), step=2))
