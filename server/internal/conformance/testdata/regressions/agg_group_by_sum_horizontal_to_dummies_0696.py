import flowfile as ff
df = ff.from_dict({"select": [200]}, schema={"select": ff.UInt8})
df = df.group_by(ff.sum_horizontal("select", ff.col("select"))).agg()
df = df.to_dummies()
