import flowfile as ff
import polars.selectors as cs
from datetime import date, datetime, time, timedelta
df = ff.from_dict({"a": ["Café au lait"], "b": [datetime(2024, 1, 31, 9, 30)], "c": [datetime(2024, 3, 31, 0, 30)], "d": [None]}, schema={"a": ff.String, "b": ff.Datetime("us", "Europe/Amsterdam"), "c": ff.Datetime("us", "Europe/Amsterdam"), "d": ff.Decimal(18, 4)})
df = df.count()
df = df.group_by("a").agg(out=ff.lit(datetime(2024, 1, 31, 9, 30)).cast(ff.Datetime).sort().dt.to_string("%Y-%m-%d").str.to_date(exact=True))
