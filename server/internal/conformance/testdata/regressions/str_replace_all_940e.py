import flowfile as ff
df = ff.from_dict({"c": [None, "+3"], "d": ["x-12.y", "b"]}, schema={"c": ff.String, "d": ff.String})
df = df.select(ff.col("d").str.replace_all(r"(\w)(\w)?", ff.col("c")))
