import flowfile as ff
df = ff.from_dict({"c": ["-0.35", "1.00"]}, schema={"c": ff.Decimal(10, 2)})
df = df.with_columns(out=ff.col("c").cum_sum(reverse=True))
