import flowfile as ff
from datetime import date
df = ff.from_dict({"a": [date(2024, 2, 1)], "d": [None]}, schema={"a": ff.Date, "d": ff.Float64})
df = df.fill_null(value=ff.col("a"))
