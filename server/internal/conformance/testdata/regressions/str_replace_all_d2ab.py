import flowfile as ff
df = ff.from_dict({"a.b": ["1.5", "1.5"], "e": [None, None]}, schema={"a.b": ff.String, "e": ff.String})
df = df.select(ff.col("a.b").str.replace_all(".", ff.col("e")))
