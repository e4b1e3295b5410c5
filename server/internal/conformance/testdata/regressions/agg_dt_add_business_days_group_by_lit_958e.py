import flowfile as ff
from datetime import datetime
df = ff.from_dict({"b": [datetime(2024, 3, 31, 12, 0, 0, 120000)]}, schema={"b": ff.Datetime("us", "Europe/Amsterdam")})
df = df.group_by("b").agg(out=ff.lit(datetime(2024, 2, 23)).dt.add_business_days(0))
