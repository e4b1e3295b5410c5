import flowfile as ff
from datetime import date
df = ff.from_dict({"a": ["+3"], "d": [False], "e": [date(2024, 2, 29)]}, schema={"a": ff.String, "d": ff.Boolean, "e": ff.Date})
df = df.group_by("a").quantile(1.0)
