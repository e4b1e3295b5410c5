import flowfile as ff
df = ff.from_dict({"b": [None, None], "d": ["Ab c", None]}, schema={"b": ff.Float64, "d": ff.String})
df = df.to_dummies(drop_first=True)
