import flowfile as ff
import polars.selectors as cs
from datetime import date, datetime, time, timedelta
df = ff.from_dict({"a": [None, None], "b": [-7, -1], "c": ["1.00", "19.99"], "d": [1, 9], "e": [datetime(2024, 1, 31, 9, 45, 30), datetime(2021, 1, 3, 12)]}, schema={"a": ff.String, "b": ff.Int64, "c": ff.Decimal(10, 2), "d": ff.Int16, "e": ff.Datetime})
df = df.to_dummies()
