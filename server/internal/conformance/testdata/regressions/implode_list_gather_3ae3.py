import flowfile as ff
df = ff.from_dict({"c": []}, schema={"c": ff.List(ff.Boolean)})
df = df.select(ff.col("c").implode().list.gather([0]))
