import flowfile as ff
df = ff.from_dict({"unit price": [None]}, schema={"unit price": ff.String})
df = df.with_columns(out=ff.col("unit price").eq_missing(ff.lit("-0.35").cast(ff.Decimal())))
