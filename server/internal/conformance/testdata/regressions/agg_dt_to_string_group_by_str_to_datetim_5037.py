import flowfile as ff
import polars.selectors as cs
from datetime import date, datetime, time, timedelta
df = ff.from_dict({"a": ["a", "ab", "ab", "a"], "b": [datetime(2024, 2, 29, 23, 59, 59, 999999), datetime(2021, 1, 3, 12), datetime(2021, 1, 3, 12), datetime(2024, 1, 1)], "c": [datetime(2021, 1, 3, 12), datetime(2024, 1, 1), datetime(2024, 10, 27, 5), datetime(2024, 3, 31, 12, 0, 0, 120000)], "unit price": [0, 1000, None, 1000]}, schema={"a": ff.String, "b": ff.Datetime, "c": ff.Datetime, "unit price": ff.UInt32})
df = df.group_by("a", maintain_order=True).agg(out=ff.col("c").dt.to_string("%Y-%m-%d %H:%M:%S").str.to_datetime(strict=True))
