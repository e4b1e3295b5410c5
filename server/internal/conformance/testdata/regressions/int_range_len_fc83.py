import flowfile as ff
df = ff.from_dict({"e": []}, schema={"e": ff.Datetime})
df = df.select(ff.int_range(ff.len(), step=-1))
