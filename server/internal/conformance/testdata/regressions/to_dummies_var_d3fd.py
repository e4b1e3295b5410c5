import flowfile as ff
df = ff.from_dict({"d": [1234.5678, -7.25]}, schema={"d": ff.Float64})
df = df.var()
df = df.to_dummies(separator="x")
