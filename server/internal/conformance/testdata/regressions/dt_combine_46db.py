import flowfile as ff
from datetime import datetime, time
df = ff.from_dict({"d": [datetime(2024, 2, 29, 23, 59, 59, 999999)]}, schema={"d": ff.Datetime("us", "Europe/Amsterdam")})
df = df.select(ff.col("d").dt.combine(time()))
