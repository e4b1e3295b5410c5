import flowfile as ff
from datetime import datetime
df = ff.from_dict({"a": ["-5"]}, schema={"a": ff.String})
df = df.group_by("a").agg(out=ff.lit(datetime(2024, 1, 9)).list.explode())
