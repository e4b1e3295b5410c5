import flowfile as ff
df = ff.from_dict({"c": [[True]]}, schema={"c": ff.List(ff.Boolean)})
df = df.group_by("c").agg(out=ff.col("c").is_duplicated().rolling_std(3).std(ddof=0))
