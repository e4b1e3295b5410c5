import flowfile as ff
df = ff.from_dict({"b": [1.0, 1.0, 0.1, 2.675, -1.5]}, schema={"b": ff.Float64})
df = df.reverse()
df = df.sum()
df = df.with_columns(out=ff.concat_str("b"))
