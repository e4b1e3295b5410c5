import flowfile as ff
df = ff.from_dict({"a": []}, schema={"a": ff.Int64})
df = df.pivot("a", values="a")
