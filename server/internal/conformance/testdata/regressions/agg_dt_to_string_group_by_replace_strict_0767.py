import flowfile as ff
import polars.selectors as cs
from datetime import date, datetime, time, timedelta
df = ff.from_dict({"a": ["1", "-5", "+3", "1", "+3"], "b": [datetime(2024, 3, 31, 0, 30), datetime(2024, 2, 29, 23, 59, 59, 999999), datetime(1969, 12, 31, 18, 5, 7, 500), datetime(2024, 3, 31, 0, 30), datetime(2024, 3, 31, 12, 0, 0, 120000)], "c": [datetime(2024, 1, 31, 9, 45, 30), datetime(2024, 1, 1), datetime(1969, 12, 31, 18, 5, 7, 500), datetime(2021, 1, 3, 12), datetime(1969, 12, 31, 18, 5, 7, 500)], "d": [-0.25, -0.25, 1.5, 8.0, 1.5]}, schema={"a": ff.String, "b": ff.Datetime("us", "Europe/Amsterdam"), "c": ff.Datetime("us", "Europe/Amsterdam"), "d": ff.Float32})
df = df.group_by("a").agg(out=ff.col("c").dt.to_string("%Y-%m-%d").str.to_date())
df = df.select(ff.col("a").replace_strict({"Café au lait": 1}, default=0, return_dtype=ff.Float64))
