import flowfile as ff
from datetime import date
df = ff.from_dict({"a": [date(2024, 2, 29), None, date(2024, 2, 1)]}, schema={"a": ff.Date})
df = df.interpolate()
