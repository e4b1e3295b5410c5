import flowfile as ff
df = ff.from_dict({"a": [2, 1]}, schema={"a": ff.Int64})
df = df.filter(ff.lit([]).list.slice(ff.col("a")).is_not_null())
