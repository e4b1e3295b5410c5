import flowfile as ff
from datetime import datetime
df = ff.from_dict({"a": []}, schema={"a": ff.Boolean})
df = df.group_by("a").agg(out=ff.lit(datetime(2024, 1, 9)).dt.to_string().str.to_datetime())
