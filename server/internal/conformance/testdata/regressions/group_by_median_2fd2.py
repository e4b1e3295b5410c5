import flowfile as ff
df = ff.from_dict({"literal": ["-5"], "c": [[2.5, None, -1.0]], "e": [1234]}, schema={"literal": ff.String, "c": ff.List(ff.Float64), "e": ff.Int64})
df = df.group_by("literal").median()
