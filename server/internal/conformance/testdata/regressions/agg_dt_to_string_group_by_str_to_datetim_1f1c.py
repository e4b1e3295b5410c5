import flowfile as ff
import polars.selectors as cs
from datetime import date, datetime, time, timedelta
df = ff.from_dict({"a": [1, 1, 0, 0, 1], "b": [datetime(2024, 3, 31, 0, 30), datetime(2024, 2, 29, 23, 59, 59, 999999), datetime(2024, 1, 31, 9, 30), datetime(2024, 1, 31, 9, 45, 30), datetime(2024, 3, 31, 12, 0, 0, 120000)], "c": [None, None, None, None, None], "d": [None, None, None, None, None]}, schema={"a": ff.Int64, "b": ff.Datetime, "c": ff.Datetime, "d": ff.String})
df = df.group_by("a", maintain_order=True).agg(out=ff.col("c").dt.to_string("%d/%m/%Y %I:%M %p").str.to_datetime(exact=True, strict=True, ambiguous="null"))
