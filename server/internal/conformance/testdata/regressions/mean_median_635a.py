import flowfile as ff
df = ff.from_dict({"d": ["3.0000"]}, schema={"d": ff.Decimal(18, 4)})
df = df.median()
df = df.mean()
