import flowfile as ff
df = ff.from_dict({"a": [None], "c": ["19.99"]}, schema={"a": ff.String, "c": ff.Decimal(10, 2)})
df = df.group_by("a").agg(out=ff.int_ranges(start=ff.col("c")))
