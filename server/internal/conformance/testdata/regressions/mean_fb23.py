import flowfile as ff
from datetime import date
df = ff.from_dict({"c": [date(2021, 1, 3), date(1969, 7, 20), date(1969, 7, 20), date(2023, 12, 31), date(2024, 2, 29)]}, schema={"c": ff.Date})
df = df.mean()
