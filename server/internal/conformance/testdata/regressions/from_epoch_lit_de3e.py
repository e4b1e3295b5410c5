import flowfile as ff
df = ff.from_dict({"f": []}, schema={"f": ff.Date})
df = df.select(ff.from_epoch(ff.lit(2.675)))
