import flowfile as ff
df = ff.from_dict({"f": []}, schema={"f": ff.Date})
df = df.select(ff.repeat(ff.lit("19.99"), 1))
