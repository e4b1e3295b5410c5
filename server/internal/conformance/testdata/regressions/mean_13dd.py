import flowfile as ff
from datetime import date
df = ff.from_dict({"b": [date(2024, 1, 31), date(2024, 1, 31), date(2023, 12, 31), date(2021, 1, 3), date(2021, 1, 3)]}, schema={"b": ff.Date})
df = df.mean()
