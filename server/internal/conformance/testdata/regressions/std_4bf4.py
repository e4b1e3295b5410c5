import flowfile as ff
from datetime import timedelta
df = ff.from_dict({"b": [timedelta(days=1), timedelta(0)]}, schema={"b": ff.Duration})
df = df.std()
