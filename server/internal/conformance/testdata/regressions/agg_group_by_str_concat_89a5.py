import flowfile as ff
df = ff.from_dict({"a": ["ab", "ab"], "c": [3, 1]}, schema={"a": ff.String, "c": ff.UInt8})
df = df.group_by("a").agg(out=ff.col("c").str.concat())
