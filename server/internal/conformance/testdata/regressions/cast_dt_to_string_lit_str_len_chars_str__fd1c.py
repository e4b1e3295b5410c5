import flowfile as ff
import polars.selectors as cs
from datetime import date, datetime, time, timedelta
df = ff.from_dict({"a": [None], "b": [date(2021, 1, 3)], "c": [date(1969, 7, 20)], "d": [date(2021, 1, 3)]}, schema={"a": ff.String, "b": ff.Date, "c": ff.Date, "d": ff.Date})
df = df.select(ff.col("a").str.len_chars())
df = df.select(ff.lit(datetime(2024, 2, 29, 23, 59, 59, 999999)).cast(ff.Datetime).dt.to_string("%Y-%m-%d %H:%M:%S").str.strptime(ff.Date, format="%Y-%m-%d %H:%M:%S", strict=True).dt.to_string("%Y-%m-%d").str.to_date(exact=True))
df = df.select(ff.lit("b").str.splitn("", 1))
