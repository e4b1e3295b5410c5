import flowfile as ff
df = ff.from_dict({"a": [0], "c": [None], "e": [" a b\t"]}, schema={"a": ff.Int64, "c": ff.List(ff.Float64), "e": ff.String})
df = df.group_by("a").max()
