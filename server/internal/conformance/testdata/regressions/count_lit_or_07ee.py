import flowfile as ff
df = ff.from_dict({"e": []}, schema={"e": ff.Time})
df = df.select(ff.lit("ΟΔΟΣ"))
df = df.select((~ff.lit(5)).or_(ff.col("literal").count()))
