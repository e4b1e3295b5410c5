import flowfile as ff
df = ff.from_dict({"a": []}, schema={"a": ff.String})
df = df.select(ff.col("a").str.extract_all("b+").list.set_symmetric_difference([]))
