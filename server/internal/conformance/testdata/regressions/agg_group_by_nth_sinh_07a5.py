import flowfile as ff
df = ff.from_dict({"a": [None], "c": [150], "d": [4]}, schema={"a": ff.Date, "c": ff.Int16, "d": ff.UInt64})
df = df.group_by("a").agg(out=ff.nth(1).sinh())
