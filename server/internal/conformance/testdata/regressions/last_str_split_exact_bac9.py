import flowfile as ff
df = ff.from_dict({"a": ["-5", "1"], "c": ["😀a", "\u00a0b\n"]}, schema={"a": ff.String, "c": ff.String})
df = df.select(ff.col("c").last().str.split_exact(ff.col("a"), 2))
