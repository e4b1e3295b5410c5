import flowfile as ff
other = ff.from_dict({"a": []}, schema={"a": ff.String})
df = ff.from_dict({"a": []}, schema={"a": ff.String})
df = df.join(other, left_on=ff.col("a"), right_on=ff.col("a").name.to_lowercase())
