import flowfile as ff
df = ff.from_dict({"b": ["-0.35"]}, schema={"b": ff.Decimal(10, 2)})
df = df.with_columns(out=ff.col("b").round_sig_figs(2))
