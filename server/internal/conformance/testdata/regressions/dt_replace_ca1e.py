import flowfile as ff
from datetime import datetime
df = ff.from_dict({"b": [datetime(2024, 1, 31, 9, 45, 30)]}, schema={"b": ff.Datetime("us", "Europe/Amsterdam")})
df = df.with_columns(out=ff.col("b").dt.replace(hour=0.1))
