import flowfile as ff
from datetime import datetime
df = ff.from_dict({"c": [datetime(2024, 3, 31, 12, 0, 0, 120000), None, datetime(2024, 10, 27, 5)]}, schema={"c": ff.Datetime})
df = df.interpolate()
