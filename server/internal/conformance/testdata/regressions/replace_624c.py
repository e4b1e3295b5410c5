import flowfile as ff
df = ff.from_dict({"c": [["", None, "é"]]}, schema={"c": ff.List(ff.String)})
df = df.with_columns(out=ff.col("c").replace([], ["a"]))
