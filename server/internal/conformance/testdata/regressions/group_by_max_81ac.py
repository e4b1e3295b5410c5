import flowfile as ff
from datetime import datetime
df = ff.from_dict({"a": [0], "c": [[0.5]], "e": [datetime(2024, 1, 31, 9, 30)]}, schema={"a": ff.Int64, "c": ff.List(ff.Float64), "e": ff.Datetime})
df = df.group_by("a").max()
