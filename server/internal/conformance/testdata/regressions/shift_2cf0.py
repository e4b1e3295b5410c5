import flowfile as ff
df = ff.from_dict({"d": [5, 3]}, schema={"d": ff.Int64})
df = df.shift(fill_value=["b"])
