import flowfile as ff
from datetime import datetime
df = ff.from_dict({"c0": [datetime(2024, 10, 27, 5), datetime(2024, 3, 31, 12, 0, 0, 120000)]}, schema={"c0": ff.Datetime})
df = df.select(ff.col("c0").dt.iso_year())
df = df.select(ff.lit("2.50").cast(ff.Decimal()).clip(upper_bound=ff.col("c0")))
