import flowfile as ff
df = ff.from_dict({"d": []}, schema={"d": ff.String})
df = df.select(ff.lit([1]))
df = df.hstack(df.select(y="literal"))
df = df.select((ff.col("y").has_nulls() / ff.col("literal")))
