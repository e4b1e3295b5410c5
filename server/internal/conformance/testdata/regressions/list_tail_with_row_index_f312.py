import flowfile as ff
df = ff.from_dict({"a.b": [None, None]}, schema={"a.b": ff.List(ff.Boolean)})
df = df.with_row_index()
df = df.with_columns(out=ff.col("a.b").list.tail(n=ff.col("index")))
