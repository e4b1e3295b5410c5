import flowfile as ff
df = ff.from_dict({"r0": [[-1, 5, 5, 0]]}, schema={"r0": ff.List(ff.Int64)})
df = df.to_dummies()
