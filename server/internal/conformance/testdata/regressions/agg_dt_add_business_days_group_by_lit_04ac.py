import flowfile as ff
from datetime import date
df = ff.from_dict({"a": [2]}, schema={"a": ff.Int64})
df = df.group_by("a").agg(out=ff.lit(date(2024, 2, 29)).dt.add_business_days(2))
