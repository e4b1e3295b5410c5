import flowfile as ff
df = ff.from_dict({"c": [None, None]}, schema={"c": ff.List(ff.Float64)})
df = df.group_by("c").head()
