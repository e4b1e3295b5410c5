import flowfile as ff
from datetime import datetime
df = ff.from_dict({"c": [datetime(2024, 1, 31, 9, 30)]}, schema={"c": ff.Datetime("us", "Europe/Amsterdam")})
df = df.to_dummies()
