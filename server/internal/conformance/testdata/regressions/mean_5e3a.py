import flowfile as ff
from datetime import date
df = ff.from_dict({"e": [date(2024, 2, 1), date(2024, 12, 30), date(2021, 1, 3), date(2024, 12, 30), date(2021, 1, 3)]}, schema={"e": ff.Date})
df = df.mean()
