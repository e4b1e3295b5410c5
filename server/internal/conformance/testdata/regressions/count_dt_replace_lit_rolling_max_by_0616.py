import flowfile as ff
from datetime import datetime
df = ff.from_dict({"e": [1234, 0]}, schema={"e": ff.Int64})
df = df.select(ff.lit(datetime(2024, 1, 1)).dt.replace(minute=ff.col("e").rolling_max_by(ff.col("e"), "2i", closed="left")))
df = df.select(ff.count("literal"))
