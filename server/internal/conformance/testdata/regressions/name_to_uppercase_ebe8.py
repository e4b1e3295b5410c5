import flowfile as ff
df = ff.from_dict({"größe": []}, schema={"größe": ff.String})
df = df.select(ff.col("größe").name.to_uppercase())
