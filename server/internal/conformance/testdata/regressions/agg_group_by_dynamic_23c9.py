import flowfile as ff
from datetime import datetime
df = ff.from_dict({"c": [datetime(2021, 1, 3, 12), datetime(2024, 3, 31, 12, 0, 0, 120000)]}, schema={"c": ff.Datetime("us", "Europe/Amsterdam")})
df = df.group_by_dynamic("c", every="12h").agg()
