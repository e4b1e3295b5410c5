import flowfile as ff
df = ff.from_dict({"a": [], "e": []}, schema={"a": ff.String, "e": ff.String})
df = df.with_columns(out=ff.col("a").is_in(ff.col("e")))
