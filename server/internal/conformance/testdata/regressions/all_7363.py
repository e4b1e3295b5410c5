import flowfile as ff
df = ff.from_dict({"a": []}, schema={"a": ff.Int64})
df = df.select(ff.all("a"))
