import flowfile as ff
df = ff.from_dict({"c": ["NaN"]}, schema={"c": ff.String})
df = df.select(ff.col("c").str.json_path_match("$"))
