import flowfile as ff
df = ff.from_dict({"b": [0]}, schema={"b": ff.UInt64})
df = df.shift(fill_value=-1)
