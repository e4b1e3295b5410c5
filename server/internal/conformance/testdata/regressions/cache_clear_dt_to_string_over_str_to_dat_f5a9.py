import flowfile as ff
import polars.selectors as cs
from datetime import date, datetime, time, timedelta
df = ff.from_dict({"a": [None, None, None, None, None, None], "b": [datetime(2024, 1, 31, 9, 30), datetime(2024, 1, 31, 9, 30), datetime(2024, 1, 1), datetime(1969, 12, 31, 18, 5, 7, 500), datetime(2024, 3, 31, 0, 30), datetime(2021, 1, 3, 12)], "c": [datetime(1969, 12, 31, 18, 5, 7, 500), datetime(2024, 1, 31, 9, 45, 30), datetime(2024, 1, 1), datetime(2024, 3, 31, 12, 0, 0, 120000), datetime(1969, 12, 31, 18, 5, 7, 500), datetime(2021, 1, 3, 12)], "d": [3, 2, 10, 2, 3, 2]}, schema={"a": ff.Int64, "b": ff.Datetime("us", "Europe/Amsterdam"), "c": ff.Datetime("us", "Europe/Amsterdam"), "d": ff.Int64})
df = df.clear()
df = df.cache()
df = df.with_columns(out=ff.col("b").dt.to_string("%Y-%m-%d").str.to_date(strict=False).over("a"))
