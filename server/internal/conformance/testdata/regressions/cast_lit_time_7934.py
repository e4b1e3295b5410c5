import flowfile as ff
df = ff.from_dict({"e": []}, schema={"e": ff.Int64})
df = df.select(ff.time(minute=ff.lit("-0.35").cast(ff.Decimal())))
