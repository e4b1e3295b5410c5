import flowfile as ff
from datetime import date, datetime
df = ff.from_dict({"a": [date(2024, 2, 1)]}, schema={"a": ff.Date})
df = df.group_by("a").agg(out=ff.lit(datetime(2024, 2, 29, 23)).cast(ff.Datetime("us", "Europe/Amsterdam")).dt.to_string("%Y-%m-%d %H:%M:%S%z").str.strptime(ff.Date, format="%Y-%m-%d %H:%M:%S%z"))
