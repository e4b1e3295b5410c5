import flowfile as ff
df = ff.from_dict({"e": [5, 1234]}, schema={"e": ff.Int64})
df = df.filter(ff.implode("e").list.slice(ff.col("e")).is_not_null())
