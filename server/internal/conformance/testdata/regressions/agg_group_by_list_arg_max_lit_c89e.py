import flowfile as ff
df = ff.from_dict({"e": [3]}, schema={"e": ff.Int64})
df = df.group_by("e").agg(out=ff.lit(["b", "b"]).list.arg_max())
