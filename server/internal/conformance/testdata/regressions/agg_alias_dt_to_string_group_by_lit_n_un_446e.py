import flowfile as ff
import polars.selectors as cs
from datetime import date, datetime, time, timedelta
df = ff.from_dict({"c0": ["Café au lait", "日本語"], "b": [datetime(2024, 3, 31, 0, 30), None], "unit price": [None, datetime(2024, 1, 1)], "d": [None, ["b", "a", "b"]]}, schema={"c0": ff.String, "b": ff.Datetime, "unit price": ff.Datetime, "d": ff.List(ff.String)})
df = df.group_by("c0", maintain_order=True).n_unique()
df = df.select(ff.lit(datetime(2024, 3, 31, 12, 0, 0, 120000)).dt.to_string("%d.%m.%y").str.to_date(exact=True, strict=False))
df = df.group_by("literal", maintain_order=False).agg(ff.lit("a%_\\").str.to_uppercase().str.slice(-2).alias("x"))
