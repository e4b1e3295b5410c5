import flowfile as ff
import polars.selectors as cs
from datetime import date, datetime, time, timedelta
df = ff.from_dict({"a": [None, "日本語"], "b": [None, None], "c": [datetime(2024, 3, 31, 0, 30), datetime(2024, 1, 1)], "d": [date(2021, 1, 3), date(1969, 7, 20)], "e": [2, -3]}, schema={"a": ff.String, "b": ff.Datetime, "c": ff.Datetime, "d": ff.Date, "e": ff.Int32})
df = df.group_by("a", maintain_order=True).agg(out=ff.median("b").dt.to_string("%Y-%m-%d").str.to_date(strict=False))
df = df.with_columns(out=ff.col("out").max())
