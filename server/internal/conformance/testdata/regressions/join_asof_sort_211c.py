import flowfile as ff
other = ff.from_dict({"e": ["0.00"]}, schema={"e": ff.Decimal(10, 2)})
df = ff.from_dict({"e": ["1.00"]}, schema={"e": ff.Decimal(10, 2)})
df = df.join_asof(other.sort("e"), on="e", coalesce=False, tolerance=1)
