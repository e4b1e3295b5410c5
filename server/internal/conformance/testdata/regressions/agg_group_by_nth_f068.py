import flowfile as ff
df = ff.from_dict({"{0}": [None], "d": [["b", "a", "b"]]}, schema={"{0}": ff.Int64, "d": ff.List(ff.String)})
df = df.group_by("{0}").agg(out=ff.nth(0))
