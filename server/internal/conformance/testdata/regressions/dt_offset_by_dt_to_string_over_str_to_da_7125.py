import flowfile as ff
import polars.selectors as cs
from datetime import date, datetime, time, timedelta
df = ff.from_dict({"a": [0, 2, 2, 1, 0], "b": [None, None, None, None, None], "c": [None, None, None, None, None], "d": [None, None, None, None, None], "e": ["Ab c", "a", "a", "", "ab"]}, schema={"a": ff.Int64, "b": ff.Datetime, "c": ff.Datetime, "d": ff.Int64, "e": ff.String})
df = df.with_columns(out=ff.col("c").dt.offset_by("-1d").dt.to_string("%Y-%m-%d").str.to_date().over("a"))
