import flowfile as ff
df = ff.from_dict({"e": ["-5"]}, schema={"e": ff.String})
df = df.with_columns(out=ff.col("e").str.replace(r"(\w)(\w)?", "${0}\\", n=0))
