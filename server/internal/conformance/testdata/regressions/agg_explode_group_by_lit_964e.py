import flowfile as ff
df = ff.from_dict({"c": [None]}, schema={"c": ff.Float64})
df = df.group_by("c").agg(out=ff.lit(6).explode())
