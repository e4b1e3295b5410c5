import flowfile as ff
df = ff.from_dict({"c": []}, schema={"c": ff.Boolean})
df = df.select(ff.col("c").cum_prod().unique_counts())
