import flowfile as ff
from datetime import datetime
df = ff.from_dict({"d": [None]}, schema={"d": ff.UInt32})
df = df.group_by("d").agg(out=ff.lit(datetime(2024, 1, 9)).dt.add_business_days(2))
