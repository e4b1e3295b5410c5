import flowfile as ff
import polars.selectors as cs
from datetime import date, datetime, time, timedelta
df = ff.from_dict({"a": [None, None, None, None, None, None, None], "b": [True, True, True, True, False, True, True], "c": [False, False, True, False, True, True, True], "d": [None, -0.25, -0.25, 8.0, -0.25, None, None], "e": [datetime(2024, 2, 29, 23, 59, 59, 999999), None, None, datetime(2024, 10, 27, 5), None, None, datetime(2024, 1, 31, 9, 30)]}, schema={"a": ff.Int64, "b": ff.Boolean, "c": ff.Boolean, "d": ff.Float32, "e": ff.Datetime("us", "Europe/Amsterdam")})
df = df.select(ff.col("c").is_in(ff.col("c").implode()))
df = df.var(ddof=1)
