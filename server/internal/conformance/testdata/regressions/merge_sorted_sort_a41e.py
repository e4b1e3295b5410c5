import flowfile as ff
other = ff.from_dict({"a": [None], "b": [None], "c": [float("nan")], "d": [None]}, schema={"a": ff.Int64, "b": ff.UInt32, "c": ff.Float64, "d": ff.String})
df = ff.from_dict({"a": [1], "b": [None], "c": [float("nan")], "d": ["-5"]}, schema={"a": ff.Int64, "b": ff.UInt32, "c": ff.Float64, "d": ff.String})
df = df.merge_sorted(other.sort("c"), "c")
