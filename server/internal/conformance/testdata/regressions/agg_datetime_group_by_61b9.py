import flowfile as ff
df = ff.from_dict({"e": [100]}, schema={"e": ff.Int32})
df = df.group_by("e").agg(out=ff.datetime(ff.col("e"), 12, 1, time_zone="Europe/Amsterdam"))
