import flowfile as ff
from datetime import datetime
df = ff.from_dict({"b": [datetime(2024, 10, 27, 5)]}, schema={"b": ff.Datetime("us", "Europe/Amsterdam")})
df = df.group_by_dynamic("b", every="15m", period="1mo").agg()
