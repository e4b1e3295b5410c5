import flowfile as ff
from datetime import datetime
df = ff.from_dict({"b": [datetime(2024, 2, 29, 23, 59, 59, 999999)]}, schema={"b": ff.Datetime("us", "Europe/Amsterdam")})
df = df.with_columns(out=ff.col("b").dt.to_string("%Y-%m-%d %H:%M:%S%z").str.strptime(ff.Date, format="%Y-%m-%d %H:%M:%S%z"))
