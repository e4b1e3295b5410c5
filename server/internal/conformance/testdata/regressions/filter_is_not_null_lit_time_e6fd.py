import flowfile as ff
df = ff.from_dict({"d": [[]]}, schema={"d": ff.List(ff.String)})
df = df.filter(ff.time(minute=ff.lit(1234)).is_not_null())
