import flowfile as ff
from datetime import datetime
df = ff.from_dict({"b": [datetime(2024, 1, 31, 9, 30), datetime(2024, 10, 27, 5)]}, schema={"b": ff.Datetime})
df = df.group_by_dynamic("b", every="1mo", offset="-1d").agg()
