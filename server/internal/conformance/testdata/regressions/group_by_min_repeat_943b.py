import flowfile as ff
import polars.selectors as cs
from datetime import date, datetime, time, timedelta
df = ff.from_dict({"a": [date(2024, 2, 1), date(2024, 2, 1), None, date(2024, 2, 1), None, date(2024, 2, 1)], "b": [date(2024, 2, 1), date(2023, 12, 31), date(2021, 1, 3), date(2024, 12, 30), date(2023, 12, 31), date(2024, 1, 31)], "q\"uo'te": [date(2021, 1, 3), None, None, None, None, None], "d": [-2, 150, -2, -2, -2, 150], "e": [True, False, True, False, False, True]}, schema={"a": ff.Date, "b": ff.Date, "q\"uo'te": ff.Date, "d": ff.Int16, "e": ff.Boolean})
df = df.group_by("a", maintain_order=True).min()
df = df.select(ff.repeat(datetime(2024, 1, 31, 9, 30), 4, dtype=ff.UInt16))
