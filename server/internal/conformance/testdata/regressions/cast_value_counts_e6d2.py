import flowfile as ff
from datetime import datetime
df = ff.from_dict({"a": [False]}, schema={"a": ff.Boolean})
df = df.with_columns(out=datetime(2024, 3, 12))
df = df.select(ff.col("out").value_counts())
df = df.cast(ff.String)
