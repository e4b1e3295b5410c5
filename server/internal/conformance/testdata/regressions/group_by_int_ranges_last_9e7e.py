import flowfile as ff
import polars.selectors as cs
from datetime import date, datetime, time, timedelta
df = ff.from_dict({"a": [None], "b": [2], "c": [-3], "d": [2], "e": [None], "f": [datetime(2024, 10, 27, 5)], "g": [date(2023, 12, 31)]}, schema={"a": ff.String, "b": ff.Int64, "c": ff.Int32, "d": ff.Int64, "e": ff.Int8, "f": ff.Datetime, "g": ff.Date})
df = df.group_by("a").last()
df = df.select(ff.int_ranges(start=ff.col("c")))
