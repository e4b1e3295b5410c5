import flowfile as ff
df = ff.from_dict({"b": [], "e": []}, schema={"b": ff.Decimal(18, 4), "e": ff.UInt8})
df = df.with_columns(out=ff.col("e"))
df = df.select(ff.format("{} and {}", "out", ff.col("b")).approx_n_unique())
