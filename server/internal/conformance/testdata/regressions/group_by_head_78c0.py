import flowfile as ff
df = ff.from_dict({"d": ["x-12.y", "x-12.y"]}, schema={"d": ff.String})
df = df.group_by("d").head()
