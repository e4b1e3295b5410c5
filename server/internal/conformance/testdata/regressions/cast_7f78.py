import flowfile as ff
import polars.selectors as cs
from datetime import date, datetime, time, timedelta
df = ff.from_dict({"a": ["-5", "+3", "1", "+3", "-5", None], "b": [2, 1234, 1, -7, 10, 25], "c": [None, 5, 1, -7, 2, None], "d": [-1.5, None, 1234.5678, 1.0, None, 0.0]}, schema={"a": ff.String, "b": ff.Int64, "c": ff.Int64, "d": ff.Float64})
df = df.select(ff.col("d").cast(ff.List(ff.Int64)))
