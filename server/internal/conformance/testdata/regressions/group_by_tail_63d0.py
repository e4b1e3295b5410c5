import flowfile as ff
df = ff.from_dict({"b": ["a", "a"]}, schema={"b": ff.String})
df = df.group_by("b").tail()
