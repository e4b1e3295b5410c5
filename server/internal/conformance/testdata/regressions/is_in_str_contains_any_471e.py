import flowfile as ff
df = ff.from_dict({"c": []}, schema={"c": ff.String})
df = df.select(ff.col("c").str.contains_any(["a"]))
df = df.select(ff.col("c").is_in(ff.col("c")))
