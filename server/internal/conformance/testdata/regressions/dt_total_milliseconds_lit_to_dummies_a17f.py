import flowfile as ff
from datetime import timedelta
df = ff.from_dict({"e": []}, schema={"e": ff.Float64})
df = df.select(ff.lit(timedelta(days=1)).dt.total_milliseconds(fractional=True))
df = df.to_dummies()
