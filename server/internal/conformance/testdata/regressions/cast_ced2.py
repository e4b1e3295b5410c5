import flowfile as ff
import polars.selectors as cs
from datetime import date, datetime, time, timedelta
df = ff.from_dict({"a": [False, False, True, True, True, False, True, False], "b": [1, 150, None, None, None, None, -2, 150], "c": [None, None, None, None, None, None, None, None], "d": [None, True, True, False, True, False, True, False], "e": [1, -2, 150, None, None, None, 150, 1]}, schema={"a": ff.Boolean, "b": ff.Int16, "c": ff.Int16, "d": ff.Boolean, "e": ff.Int16})
df = df.select(ff.col("c").cast(ff.List(ff.Int8)))
