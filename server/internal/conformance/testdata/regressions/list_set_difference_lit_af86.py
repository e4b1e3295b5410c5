import flowfile as ff
df = ff.from_dict({"c": [[True]]}, schema={"c": ff.List(ff.Boolean)})
df = df.with_columns(out=ff.col("c").list.set_difference(ff.lit(0)))
