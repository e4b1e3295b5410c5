import flowfile as ff
df = ff.from_dict({"a": ["1"], "c": ["3.0000"]}, schema={"a": ff.String, "c": ff.Decimal(18, 4)})
df = df.group_by("a").agg(out=ff.datetime(1969, 1, 29, minute=ff.col("c")))
