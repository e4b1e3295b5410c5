import flowfile as ff
df = ff.from_dict({"a": [2], "e": ["2.50"]}, schema={"a": ff.Int64, "e": ff.Decimal(10, 2)})
df = df.group_by("a").agg(out=ff.col("e").shift(fill_value=3))
