import flowfile as ff
import polars.selectors as cs
from datetime import date, datetime, time, timedelta
df = ff.from_dict({"a": ["ab", "ab", "ab", "ab", "a", "ab"], "b": [timedelta(days=1), timedelta(days=1), timedelta(hours=36), timedelta(hours=36), timedelta(minutes=-90), None], "c": [timedelta(minutes=-90), timedelta(minutes=-90), timedelta(0), timedelta(minutes=-90), timedelta(seconds=1, microseconds=500), timedelta(hours=36)], "d": [-1, 1234, 3, 25, 1, 0], "e": ["ab", " a b\t", "ab", "ab", None, "a"]}, schema={"a": ff.String, "b": ff.Duration, "c": ff.Duration, "d": ff.Int64, "e": ff.String})
df = df.select(ff.repeat(timedelta(seconds=1, microseconds=500), 5))
