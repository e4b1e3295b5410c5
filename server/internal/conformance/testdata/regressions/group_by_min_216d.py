import flowfile as ff
df = ff.from_dict({"a": ["Café au lait"], "c": [[2, None, 2]], "d": [0.0]}, schema={"a": ff.String, "c": ff.List(ff.Int64), "d": ff.Float64})
df = df.group_by("a").min()
