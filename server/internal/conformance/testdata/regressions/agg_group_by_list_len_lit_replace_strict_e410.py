import flowfile as ff
df = ff.from_dict({"d": []}, schema={"d": ff.Datetime})
df = df.select(ff.lit([False]))
df = df.group_by("literal").agg(out=ff.col("literal").replace_strict([True], new=1.5, default=ff.col("literal").list.len()))
