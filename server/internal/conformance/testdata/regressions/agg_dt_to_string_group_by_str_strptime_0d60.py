import flowfile as ff
from datetime import datetime
df = ff.from_dict({"a": [True], "c": [datetime(2024, 2, 29, 23, 59, 59, 999999)]}, schema={"a": ff.Boolean, "c": ff.Datetime("us", "Europe/Amsterdam")})
df = df.group_by("a").agg(out=ff.col("c").dt.to_string("%Y-%m-%d %H:%M:%S%z").str.strptime(ff.Date, format="%Y-%m-%d %H:%M:%S%z"))
