import flowfile as ff
df = ff.from_dict({"unit price": ["-1234.5678"]}, schema={"unit price": ff.Decimal(18, 4)})
df = df.shift(fill_value=ff.lit("19.99").cast(ff.Decimal()))
