import flowfile as ff
df = ff.from_dict({"c": [], "literal": []}, schema={"c": ff.Boolean, "literal": ff.Int64})
df = df.select(ff.struct(p=ff.col("literal"), q=ff.col("c")).struct.field("q", "p"))
