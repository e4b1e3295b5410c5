import flowfile as ff
df = ff.from_dict({"a": []}, schema={"a": ff.Boolean})
df = df.with_columns(out=(ff.col("a") % ff.col("a")))
df = df.tail(n=0)
