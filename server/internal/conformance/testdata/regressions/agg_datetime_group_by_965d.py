import flowfile as ff
from datetime import date
df = ff.from_dict({"a": [date(2024, 2, 1)], "f": [100]}, schema={"a": ff.Date, "f": ff.Int32})
df = df.group_by("a").agg(out=ff.datetime(ff.col("f") + 2000, ff.col("f") % 12, 1, time_zone="America/New_York"))
