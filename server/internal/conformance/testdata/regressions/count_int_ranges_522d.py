import flowfile as ff
df = ff.from_dict({"a": []}, schema={"a": ff.Boolean})
df = df.select(ff.int_ranges(start=ff.col("a").count()))
