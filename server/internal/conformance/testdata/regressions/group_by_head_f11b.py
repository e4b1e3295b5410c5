import flowfile as ff
df = ff.from_dict({"a": ["a", "a"]}, schema={"a": ff.String})
df = df.group_by("a").head()
