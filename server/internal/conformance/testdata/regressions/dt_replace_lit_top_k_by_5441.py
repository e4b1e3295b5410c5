import flowfile as ff
from datetime import datetime
df = ff.from_dict({"b": [None, 127]}, schema={"b": ff.Int8})
df = df.select(ff.lit(datetime(2024, 3, 31)).dt.replace(second=ff.col("b") % 60))
df = df.select(ff.col("literal").top_k_by("literal"))
