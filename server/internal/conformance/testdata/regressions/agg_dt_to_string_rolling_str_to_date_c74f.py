import flowfile as ff
df = ff.from_dict({"b": [], "c": []}, schema={"b": ff.Datetime, "c": ff.Datetime})
df = df.rolling("b", period="12h").agg(ff.col("c").dt.to_string().str.to_date())
