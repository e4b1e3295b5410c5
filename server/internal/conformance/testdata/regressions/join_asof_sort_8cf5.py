import flowfile as ff
from datetime import datetime
other = ff.from_dict({"e": []}, schema={"e": ff.Datetime})
df = ff.from_dict({"e": [datetime(1969, 12, 31, 18, 5, 7, 500)]}, schema={"e": ff.Datetime})
df = df.join_asof(other.sort("e"), on="e", tolerance=2.5)
