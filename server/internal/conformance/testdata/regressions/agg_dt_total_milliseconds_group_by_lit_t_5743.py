import flowfile as ff
from datetime import date, timedelta
df = ff.from_dict({"a": [date(2024, 2, 1)]}, schema={"a": ff.Date})
df = df.group_by("a").agg(out=ff.time(minute=ff.lit(timedelta(hours=36)).dt.total_milliseconds()))
