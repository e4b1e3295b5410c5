import flowfile as ff
from datetime import datetime
df = ff.from_dict({"d": [datetime(2024, 2, 29, 23, 59, 59, 999999)]}, schema={"d": ff.Datetime("us", "Europe/Amsterdam")})
df = df.with_columns(out=ff.date_ranges("d", ff.col("d")))
