import flowfile as ff
df = ff.from_dict({"e": []}, schema={"e": ff.Datetime})
df = df.group_by_dynamic("e", every="1d", include_boundaries=True).agg()
