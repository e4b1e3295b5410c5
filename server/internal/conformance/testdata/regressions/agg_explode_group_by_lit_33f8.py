import flowfile as ff
df = ff.from_dict({"a": [False]}, schema={"a": ff.Boolean})
df = df.group_by("a").agg(out=ff.lit("3.0000").explode())
