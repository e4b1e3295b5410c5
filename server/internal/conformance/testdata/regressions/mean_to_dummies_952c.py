import flowfile as ff
from datetime import date
df = ff.from_dict({"a": [date(2024, 1, 31)]}, schema={"a": ff.Date})
df = df.mean()
df = df.to_dummies()
