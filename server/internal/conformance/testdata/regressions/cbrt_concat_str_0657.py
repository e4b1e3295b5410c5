import flowfile as ff
df = ff.from_dict({"c": [12]}, schema={"c": ff.UInt8})
df = df.select(ff.col("c").cbrt())
df = df.with_columns(out=ff.concat_str("c"))
