import flowfile as ff
df = ff.from_dict({"f": []}, schema={"f": ff.Int16})
df = df.select(ff.int_ranges(start=1.0))
