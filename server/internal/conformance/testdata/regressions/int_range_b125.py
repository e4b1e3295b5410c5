import flowfile as ff
df = ff.from_dict({"g": [200]}, schema={"g": ff.UInt8})
df = df.select(ff.int_range(end=-9))
