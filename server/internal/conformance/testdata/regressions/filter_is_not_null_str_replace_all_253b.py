import flowfile as ff
df = ff.from_dict({"b": [None, "x"], "e": ["Café au lait", "😀a"]}, schema={"b": ff.String, "e": ff.String})
df = df.filter(ff.col("e").str.replace_all("(?i)A", ff.col("b")).is_not_null())
