import flowfile as ff
other = ff.from_dict({"d": [], "e": []}, schema={"d": ff.Date, "e": ff.Decimal(10, 2)})
df = other.sort("d")
df = df.with_columns(out=ff.struct(q=ff.mean_horizontal("e")).struct.field("q"))
