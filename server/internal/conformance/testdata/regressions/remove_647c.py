import flowfile as ff
df = ff.from_dict({"": [False]}, schema={"": ff.Boolean})
df = df.remove("")
